package cauril.webhooks.host;

import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.BackgroundLoad;
import cauril.webhooks.fixture.DatabaseInspector;
import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.InvariantCheck;
import cauril.webhooks.fixture.TempDirectories;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.TestNode;
import cauril.webhooks.fixture.WarBuilder;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/// A rolling upgrade under load. The system property `upgrade.war` is the path of the demo WAR of release 0.1.0.
@EnabledIfSystemProperty(named = "upgrade.war", matches = ".+")
class UpgradeIT {
    private static final String LIBRARY_PATH = "WEB-INF/lib/cauril-webhooks.jar";
    private static final long LOAD_SEED = 12;

    @Test
    void everyEventCommitsOnceWhileOldNodeKeepsRunning() throws IOException {
        TestDatabase database = DatabaseType.getSelectedServerType().createDatabase();
        DatabaseInspector inspector = DatabaseInspector.of(database);
        Path oldWar = createWar()
                .withoutLibrary()
                .addFile(LIBRARY_PATH, extractOldLibrary().toFile())
                .writeFile("old");
        try (TestNode oldNode = new TestNode(oldWar).withDatabase(database).start();
                TestNode newNode = new TestNode(createWar().writeFile("new")).withDatabase(database);
                BackgroundLoad load = new BackgroundLoad(BackgroundLoad.createConfig(LOAD_SEED, oldNode, newNode)
                        .speed(400)
                        .events(20_000)
                        .rate(50))) {
            oldNode.sendUntilAcknowledged(createPaymentEvent("running").with("latch", "running"));
            oldNode.getObserverClient().awaitStartedRun("running");

            newNode.start().awaitLog("002.sql is waiting for a table lock");
            load.awaitMoreAcknowledged(50);
            assertThat(newNode.getSender().send(createPaymentEvent()).status()).isEqualTo(503);
            oldNode.getObserverClient().releaseLatch("running");
            newNode.sendUntilAcknowledged(createPaymentEvent("after_upgrade"));

            assertThat(oldNode.getSender().send(createPaymentEvent()).status()).isEqualTo(503);
            load.awaitMoreAcknowledged(100);
            var report = load.stopAndAwaitReport();
            inspector.awaitAllDone();
            InvariantCheck.of(inspector, report).assertEachEventCommittedOnce();
            assertThat(inspector.countCommits("running")).isOne();
        }
    }

    private static WarBuilder createWar() {
        return new WarBuilder().addDemoDataSource().addRecordingObserver();
    }

    private static Path extractOldLibrary() throws IOException {
        try (FileSystem war = FileSystems.newFileSystem(Path.of(System.getProperty("upgrade.war")))) {
            return Files.copy(
                    war.getPath(LIBRARY_PATH),
                    TempDirectories.createDirectory("upgrade").resolve("old.jar"));
        }
    }
}
