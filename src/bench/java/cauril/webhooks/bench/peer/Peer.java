package cauril.webhooks.bench.peer;

/// A webhook receiver that does not use the library. A benchmark WAR contains at most one implementation.
public interface Peer {
    /// Returns after the event is durable. An event with a duplicate id must not be processed again.
    void acceptEvent(EventEnvelope envelope, byte[] body) throws Exception;
}
