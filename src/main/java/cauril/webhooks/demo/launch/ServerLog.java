package cauril.webhooks.demo.launch;

import cauril.webhooks.demo.shop.OrderLogger;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/// Copies the output of a server process to a file, and queues the lines that [OrderLogger] wrote.
final class ServerLog {
    private static final Pattern ANSI_COLOR_CODE = Pattern.compile("\u001B\\[[0-9;]*m");

    private final BlockingQueue<String> shopLines = new LinkedBlockingQueue<>(10_000);

    ServerLog(Process process, Path logFile) throws IOException {
        var writer = new PrintWriter(Files.newBufferedWriter(logFile), true);
        Thread.ofPlatform().name("server-log").daemon().start(() -> copyOutput(process, writer));
    }

    Optional<String> pollShopLine(Duration timeout) throws InterruptedException {
        return Optional.ofNullable(shopLines.poll(timeout.toMillis(), TimeUnit.MILLISECONDS));
    }

    private void copyOutput(Process process, PrintWriter writer) {
        try (writer;
                BufferedReader reader = process.inputReader()) {
            for (String rawLine = reader.readLine(); rawLine != null; rawLine = reader.readLine()) {
                String line = ANSI_COLOR_CODE.matcher(rawLine).replaceAll("");
                writer.println(line);
                int prefixIndex = line.indexOf(OrderLogger.LINE_PREFIX);
                if (prefixIndex >= 0) {
                    // If the queue is full, the line is dropped, so that a slow terminal does not block the server.
                    shopLines.offer(line.substring(prefixIndex));
                }
            }
        } catch (IOException _) {
            // Stopping the process closes its output stream.
        }
    }
}
