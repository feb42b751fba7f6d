package cauril.webhooks.host.app;

import jakarta.servlet.ServletRequestEvent;
import jakarta.servlet.ServletRequestListener;
import jakarta.servlet.annotation.WebListener;
import java.io.IOException;
import java.io.UncheckedIOException;

/// Reads the full request body before any filter runs.
@WebListener
public class BodyConsumingListener implements ServletRequestListener {
    @Override
    public void requestInitialized(ServletRequestEvent event) {
        try {
            event.getServletRequest().getInputStream().readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
