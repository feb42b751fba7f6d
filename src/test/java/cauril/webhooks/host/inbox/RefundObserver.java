package cauril.webhooks.host.inbox;

import cauril.webhooks.RefundEvent;
import jakarta.annotation.security.PermitAll;
import jakarta.annotation.security.RunAs;
import jakarta.ejb.Stateless;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;

@Stateless
@RunAs("billing")
@PermitAll
public class RefundObserver {
    @Inject
    Ledger ledger; // @Stateless, @RolesAllowed("billing")

    public void bookRefund(@Observes RefundEvent.Succeeded event) {
        ledger.bookRefund(event.id());
    }
}
