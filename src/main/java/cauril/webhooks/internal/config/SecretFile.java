package cauril.webhooks.internal.config;

import cauril.webhooks.internal.telemetry.RateLimitedLogger;
import cauril.webhooks.signature.Secret;
import cauril.webhooks.signature.Secrets;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/// Supplies the secrets of a file that may be modified while the application runs.
final class SecretFile implements Supplier<Secrets> {
    private static final long RELOAD_INTERVAL_NANOS = Duration.ofSeconds(2).toNanos();

    private final RateLimitedLogger log = new RateLimitedLogger(SecretFile.class);
    private final String settingName;
    private final String fileName;
    private final List<Secret> previousSecrets;
    private final Consumer<Secrets> reloadValidator;
    private final LongSupplier nanoTime;
    private final AtomicLong lastReadNanos;
    private volatile Secrets secrets;

    /// @param reloadValidator throws an `IllegalArgumentException` to reject the result of a reload
    /// @throws IllegalArgumentException if the file is unreadable or invalid
    SecretFile(
            String settingName,
            String fileName,
            List<Secret> previousSecrets,
            Consumer<Secrets> reloadValidator,
            LongSupplier nanoTime) {
        this.settingName = settingName;
        this.fileName = fileName;
        this.previousSecrets = previousSecrets;
        this.reloadValidator = reloadValidator;
        this.nanoTime = nanoTime;
        this.lastReadNanos = new AtomicLong(nanoTime.getAsLong());
        this.secrets = readSecrets(fileName, previousSecrets);
    }

    @Override
    public Secrets get() {
        long now = nanoTime.getAsLong();
        long lastRead = lastReadNanos.get();
        if (now - lastRead >= RELOAD_INTERVAL_NANOS && lastReadNanos.compareAndSet(lastRead, now)) {
            try {
                Secrets reloaded = readSecrets(fileName, previousSecrets);
                reloadValidator.accept(reloaded);
                secrets = reloaded;
            } catch (IllegalArgumentException e) {
                log.warn(() -> settingName + " " + e.getMessage() + ". The last valid secrets remain in use.");
            }
        }
        return secrets;
    }

    // The messages omit fileName, because it may be the secret itself, pasted into the wrong setting.
    private static Secrets readSecrets(String fileName, List<Secret> previousSecrets) {
        try {
            return new Secrets(SecretParser.readSecretFile(Path.of(fileName)), previousSecrets);
        } catch (IOException | InvalidPathException e) {
            throw new IllegalArgumentException("cannot be read (" + e.getClass().getSimpleName() + ")", e);
        }
    }
}
