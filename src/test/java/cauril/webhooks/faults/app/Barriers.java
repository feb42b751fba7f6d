package cauril.webhooks.faults.app;

import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletRequestEvent;
import jakarta.servlet.ServletRequestListener;
import jakarta.servlet.annotation.WebListener;
import jakarta.servlet.http.HttpServletRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Logger;

/// Points at which a server thread logs [#LOG_MESSAGE] and pauses, for as long as the file [#FILE_NAME] exists in the
/// server's working directory. A file also works while the application cannot respond to requests.
public final class Barriers {
    public static final String FILE_NAME = "barrier";
    public static final String LOG_MESSAGE = "A thread has paused at a barrier";
    public static final String PAUSE_HEADER = "Pause-At-Barrier";

    private static final long MAX_PAUSE_NANOS = Duration.ofMinutes(3).toNanos();
    private static final long POLL_INTERVAL_NANOS = Duration.ofMillis(50).toNanos();

    private Barriers() {}

    /// Pauses the deployment after the server has initialized the application's persistence unit, which needs the
    /// database, and before the library starts.
    public static class StartupBarrier implements ServletContainerInitializer {
        @Override
        public void onStartup(Set<Class<?>> classes, ServletContext context) {
            pauseWhileFileExists();
        }
    }

    /// Pauses a request that has [#PAUSE_HEADER], before it reaches any filter.
    @WebListener
    public static class RequestBarrier implements ServletRequestListener {
        @Override
        public void requestInitialized(ServletRequestEvent event) {
            if (((HttpServletRequest) event.getServletRequest()).getHeader(PAUSE_HEADER) != null) {
                pauseWhileFileExists();
            }
        }
    }

    private static void pauseWhileFileExists() {
        Path file = Path.of(FILE_NAME);
        if (Files.exists(file)) {
            Logger.getLogger(Barriers.class.getName()).info(LOG_MESSAGE);
        }
        long startNanos = System.nanoTime();
        while (Files.exists(file) && System.nanoTime() - startNanos < MAX_PAUSE_NANOS) {
            LockSupport.parkNanos(POLL_INTERVAL_NANOS);
        }
    }
}
