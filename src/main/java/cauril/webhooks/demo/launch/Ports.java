package cauril.webhooks.demo.launch;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/// Finds free TCP ports on the loopback address.
public final class Ports {
    public static final String LOOPBACK = "127.0.0.1";

    /// Processes that run concurrently set different ranges, because a port is unbound until its server has started.
    private static final int RANGE_START = Integer.getInteger("ports.range-start", 10_000);

    private static final int RANGE_SIZE = 5_000;
    private static final Set<Integer> ALLOCATED_PORTS = ConcurrentHashMap.newKeySet();

    private Ports() {}

    /// Returns a free port below the ephemeral range, so that no outgoing connection uses it while its server restarts.
    public static int findFreePort() {
        return ThreadLocalRandom.current()
                .ints(1000, RANGE_START, RANGE_START + RANGE_SIZE)
                .filter(port -> ALLOCATED_PORTS.add(port) && isFree(port))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("No free port on " + LOOPBACK));
    }

    public static boolean isFree(int port) {
        try (var socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(InetAddress.ofLiteral(LOOPBACK), port));
            return true;
        } catch (IOException _) {
            return false;
        }
    }
}
