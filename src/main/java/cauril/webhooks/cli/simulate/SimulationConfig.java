package cauril.webhooks.cli.simulate;

import cauril.webhooks.signature.Secret;
import java.net.URI;
import java.time.Duration;
import java.util.List;

/// The configuration of a simulation. A value out of range throws an [IllegalArgumentException] whose message starts
/// with the name of the option.
public final class SimulationConfig {
    public static final int DEFAULT_EVENT_COUNT = 200;
    public static final int DEFAULT_CONCURRENCY = 8;
    public static final int DEFAULT_DUPLICATE_PERCENT = 10;
    public static final int DEFAULT_DISORDER_PERCENT = 20;
    public static final int DEFAULT_SPEED_FACTOR = 10_000;
    private static final int MAX_EVENT_COUNT = 5_000_000;

    final List<URI> urls;
    final Secret secret;
    long seed = 1;
    int eventCount = DEFAULT_EVENT_COUNT;
    int objectCount;
    int concurrency = DEFAULT_CONCURRENCY;
    int duplicatePercent = DEFAULT_DUPLICATE_PERCENT;
    int disorderPercent = DEFAULT_DISORDER_PERCENT;
    int speedFactor = DEFAULT_SPEED_FACTOR;
    int eventsPerSecond;
    boolean everyUrl;
    boolean livemode;
    boolean resend = true;
    Duration timeout = Duration.ofSeconds(30);

    /// Requests are distributed round-robin over `urls`, and a retry uses the next URL, as behind a load balancer.
    public SimulationConfig(List<URI> urls, Secret secret) {
        checkRange("url count", urls.size(), 1, 16);
        this.urls = List.copyOf(urls);
        this.secret = secret;
    }

    /// With equal counts, the same `seed` generates the same bytes in the same order. Different seeds share no ids.
    public SimulationConfig seed(long seed) {
        this.seed = seed;
        return this;
    }

    /// Sets the number of distinct events.
    public SimulationConfig events(int eventCount) {
        this.eventCount = checkRange("events", eventCount, 1, MAX_EVENT_COUNT);
        return this;
    }

    /// Distributes the events evenly over `objectCount` objects. With 0, each lifecycle has a random length.
    public SimulationConfig objects(int objectCount) {
        this.objectCount = checkRange("objects", objectCount, 0, MAX_EVENT_COUNT);
        return this;
    }

    /// Sets the maximum number of concurrent requests.
    public SimulationConfig concurrency(int concurrency) {
        this.concurrency = checkRange("concurrency", concurrency, 1, 1024);
        return this;
    }

    /// Sets the percentage of events that are delivered twice.
    public SimulationConfig duplicates(int percent) {
        this.duplicatePercent = checkRange("duplicates", percent, 0, 100);
        return this;
    }

    /// Sets the percentage of events that are delivered after newer events.
    public SimulationConfig disorder(int percent) {
        this.disorderPercent = checkRange("disorder", percent, 0, 100);
        return this;
    }

    /// Divides the delays of Cauril's retry schedule, 72 hours in total, by `factor`.
    public SimulationConfig speed(int factor) {
        this.speedFactor = checkRange("speed", factor, 1, Integer.MAX_VALUE);
        return this;
    }

    /// Limits the rate of new events. Retries are not counted. With 0, there is no limit.
    public SimulationConfig rate(int eventsPerSecond) {
        this.eventsPerSecond = checkRange("rate", eventsPerSecond, 0, Integer.MAX_VALUE);
        return this;
    }

    /// Sends every event to every URL at about the same time, with separate retries for each URL.
    public SimulationConfig everyUrl(boolean everyUrl) {
        this.everyUrl = everyUrl;
        return this;
    }

    /// Sets the `livemode` of all events. The default is false.
    public SimulationConfig livemode(boolean livemode) {
        this.livemode = livemode;
        return this;
    }

    /// Sets whether exhausted events are resent once at the end, as from Cauril's dashboard. The default is true.
    public SimulationConfig resend(boolean resend) {
        this.resend = resend;
        return this;
    }

    /// Sets the timeout of each request. The speed factor does not apply to it.
    public SimulationConfig timeout(Duration timeout) {
        this.timeout = timeout;
        return this;
    }

    /// Generates the events and their order. This configuration must not be modified afterwards.
    public Simulator createSimulator() {
        checkRange("objects", objectCount, 0, eventCount);
        return new Simulator(this);
    }

    private static int checkRange(String name, int value, int min, int max) {
        if (value < min || value > max) {
            throw new IllegalArgumentException(name + " must be from " + min + " to " + max + ", not " + value + ".");
        }
        return value;
    }
}
