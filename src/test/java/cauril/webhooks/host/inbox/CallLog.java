package cauril.webhooks.host.inbox;

import cauril.webhooks.inbox.InboxException;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
/// Keeps the results of the application's calls, for the test to read over HTTP.

@ApplicationScoped
public class CallLog {
    private final Queue<String> lines = new ConcurrentLinkedQueue<>();

    /// Adds the line `name: result`. The result of a call that is rejected is its reason.
    public void recordCall(String name, Supplier<Object> call) {
        try {
            lines.add(name + ": " + call.get());
        } catch (InboxException e) {
            lines.add(name + ": " + e.getReason());
        }
    }

    public List<String> getLines() {
        return List.copyOf(lines);
    }
}
