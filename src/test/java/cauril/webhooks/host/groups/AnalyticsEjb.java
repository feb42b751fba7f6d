package cauril.webhooks.host.groups;

import cauril.webhooks.ObserverGroup;
import jakarta.ejb.Stateless;

/// An EJB that inherits its observer.
@Stateless
@ObserverGroup(value = "analytics", batchSize = 10)
public class AnalyticsEjb extends ShopObservers.AnalyticsBase {}
