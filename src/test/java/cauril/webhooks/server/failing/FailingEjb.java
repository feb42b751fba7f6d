package cauril.webhooks.server.failing;

import jakarta.ejb.Stateless;

@Stateless
public class FailingEjb {
    public void throwException(String message) {
        throw new IllegalStateException(message);
    }
}
