package cauril.webhooks.server.recorder;

import java.util.ArrayList;
import java.util.List;

/// The values that the observers received in one attempt, committed or not.
public class ObservedAttempt {
    public String eventId;
    public String type;
    public String eventClass;
    public String apiVersion;
    public boolean livemode;
    public String createdAt;
    public String objectId;
    public String objectJson;

    /// `data.object` bound to [InvocationRecorder.Payment], if it has the field `bind`.
    public String boundRecord;

    public byte[] rawBody;
    public int attemptNumber;

    /// The parameter type of each invoked observer. `transactionIds` and `requestContextIds` have the same indexes.
    public List<String> observedTypes = new ArrayList<>();

    public List<String> transactionIds = new ArrayList<>();
    public List<String> requestContextIds = new ArrayList<>();

    /// The number of invocations of the `AFTER_SUCCESS` observer.
    public int afterSuccessCount;
}
