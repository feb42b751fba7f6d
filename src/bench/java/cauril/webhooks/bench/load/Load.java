package cauril.webhooks.bench.load;

import cauril.webhooks.fixture.Unchecked;
import java.nio.channels.Selector;
import java.util.List;

/// A list of requests, with the concurrency and the rate at which to send them.
///
/// @param requestsPerSecond a constant rate, or 0 to send the next request on a connection immediately after its
/// response
public record Load(List<SignedRequest> requests, int connectionCount, int requestsPerSecond) {
    /// Distributes the connections over the loopback `ports`. Returns when every request has received its expected
    /// status.
    public LoadResult sendTo(List<Integer> ports) {
        return Unchecked.get(() -> {
            try (Selector selector = Selector.open()) {
                return new LoadGenerator(this, selector).sendLoad(ports);
            }
        });
    }

    /// Returns the scheduled time of the request at `requestIndex`, relative to the start. Requires a constant rate.
    public long getScheduledOffsetMicros(int requestIndex) {
        return requestIndex * 1_000_000L / requestsPerSecond;
    }
}
