package cauril.webhooks.internal.store.model;

import java.security.SecureRandom;
import java.util.concurrent.atomic.AtomicLong;

/// The id and name of one deployment, from its start to its stop, and the source of its fencing tokens.
public final class NodeIdentity {
    private static final long ID_BOUND = 1L << 62;

    private final long id = new SecureRandom().nextLong(1, ID_BOUND);
    private final AtomicLong lastToken = new AtomicLong(id);
    private final String name;

    public NodeIdentity(String name) {
        this.name = name;
    }

    public String getName() {
        return name;
    }

    public long getId() {
        return id;
    }

    /// Returns a positive fencing token that this node has not used before.
    public long generateToken() {
        return lastToken.incrementAndGet();
    }
}
