package cauril.webhooks.host.inbox;

import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.Stateless;
import jakarta.inject.Inject;

@Stateless
@RolesAllowed("billing")
public class Ledger {
    @Inject
    CallLog log;

    public void bookRefund(String eventId) {
        log.recordCall("ledger", () -> eventId);
    }
}
