package cauril.webhooks.host.app;

import jakarta.ejb.Stateless;

/// Its inherited observer would run outside the attempt.
@Stateless
public class InheritingEjb extends AsynchronousEjb.AsynchronousBase {}
