package cauril.webhooks.server.recorder;

import cauril.webhooks.UnknownEvent;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/// Records the result of `as(Class)` for each event whose type names a class in [BindingTypes].
@ApplicationScoped
public class BindingObserver {
    private final Map<String, BindingOutcome> outcomesByEventId = new ConcurrentHashMap<>();

    void recordOutcome(@Observes UnknownEvent event) throws ReflectiveOperationException {
        if (event.type().startsWith(BindingOutcome.EVENT_TYPE_PREFIX)) {
            outcomesByEventId.put(event.id(), BindingOutcome.bindEvent(event));
        }
    }

    public Map<String, BindingOutcome> getOutcomes() {
        return Map.copyOf(outcomesByEventId);
    }
}
