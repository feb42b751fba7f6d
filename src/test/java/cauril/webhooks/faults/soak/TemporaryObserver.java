package cauril.webhooks.faults.soak;

import cauril.webhooks.CaurilEvent;
import cauril.webhooks.ObserverGroup;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;

/// The observer that one version of the application adds and the next one removes.
@ApplicationScoped
@ObserverGroup(TemporaryObserver.GROUP_NAME)
public class TemporaryObserver {
    public static final String GROUP_NAME = "temporary";

    @Inject
    GroupRecorder recorder;

    void recordRun(@Observes CaurilEvent event) {
        recorder.recordRun(GROUP_NAME, event);
    }
}
