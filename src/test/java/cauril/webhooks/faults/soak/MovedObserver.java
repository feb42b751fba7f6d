package cauril.webhooks.faults.soak;

import cauril.webhooks.CaurilEvent;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;

/// The observer that each version of the application has in another group. See [MovedObserverExtension].
@ApplicationScoped
public class MovedObserver {
    @Inject
    GroupRecorder recorder;

    void recordRun(@Observes CaurilEvent event) {
        recorder.recordRun("moved", event);
    }
}
