package cauril.webhooks.demo.launch;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;

/// The directory `./data`. A file lock restricts it to one [RunCommand] at a time.
final class DataDirectory implements AutoCloseable {
    private static final Path PATH = Path.of("data");
    private static final SecureRandom RANDOM = new SecureRandom();

    private final FileChannel lockChannel;

    DataDirectory() throws IOException {
        Files.createDirectories(PATH);
        lockChannel = FileChannel.open(PATH.resolve("run.lock"), CREATE, WRITE);
        if (lockChannel.tryLock() == null) {
            lockChannel.close();
            throw new IllegalStateException("Another run is using ./data. Stop it first.");
        }
    }

    Path getLogFile() {
        return PATH.resolve("server.log");
    }

    /// Returns the file `fileName`. If it is missing or empty, creates it with `byteCount` random bytes in hexadecimal,
    /// readable only by its owner.
    Path getOrCreateSecretFile(String fileName, int byteCount) throws IOException {
        Path file = PATH.resolve(fileName);
        if (Files.notExists(file) || Files.size(file) == 0) {
            Files.deleteIfExists(file);
            if (file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                Files.createFile(
                        file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            }
            byte[] randomBytes = new byte[byteCount];
            RANDOM.nextBytes(randomBytes);
            Files.writeString(file, HexFormat.of().formatHex(randomBytes) + "\n");
        }
        return file;
    }

    @Override
    public void close() throws IOException {
        lockChannel.close();
    }
}
