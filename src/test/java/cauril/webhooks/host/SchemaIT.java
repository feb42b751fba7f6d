package cauril.webhooks.host;

import static cauril.webhooks.fixture.TestEvents.createPaymentEvent;
import static cauril.webhooks.host.HostWars.createRecordingWar;
import static cauril.webhooks.host.HostWars.createWar;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.WarBuilder;
import cauril.webhooks.fixture.observer.ObserverRun;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SchemaIT extends HostTestBase {
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void userWithoutDdlPrivilegesWorksAfterOwnerRunsSchemaFiles(DatabaseType databaseType) {
        TestDatabase ownerDatabase = databaseType.createDatabase();
        ownerDatabase.executeStatements(ObserverRun.CREATE_TABLE_SQL);
        WarBuilder war =
                createWar(createUserWithoutDdlPrivileges(ownerDatabase)).addRecordingObserver();

        assertThat(deployExpectingFailure(war))
                .contains("cannot run " + ownerDatabase.getSchemaFilePath("001.sql"), "schema=validate");
        war.withSetting("schema", "validate");
        assertThat(deployExpectingFailure(war)).contains("Run " + ownerDatabase.getSchemaFilePath("001.sql"));
        ownerDatabase.executeSchemaFile("001.sql");
        ownerDatabase.executeSchemaFile("002.sql");
        deployWar(war);

        assertThat(node.sendAndAwaitCommittedRun(
                                createPaymentEvent().with("then", "throw").with("times", 1))
                        .attempt)
                .isEqualTo(2);
    }

    @Test
    void newerSchemaIsAcceptedUnlessMarkedIncompatible() {
        TestDatabase database = DatabaseType.POSTGRESQL.createDatabase();
        database.executeSchemaFile("001.sql");
        database.executeSchemaFile("002.sql");
        database.executeStatements(
                "ALTER TABLE cauril_event ADD note TEXT", "INSERT INTO cauril_schema VALUES (98, 1)");
        WarBuilder war = createRecordingWar(database);

        deployWar(war);
        assertThat(node.sendAndAwaitCommittedRun(createPaymentEvent()).attempt).isOne();

        database.executeStatements("INSERT INTO cauril_schema VALUES (99, 99)");
        assertThat(deployExpectingFailure(war))
                .contains("version 99, which is incompatible", "Deploy the cauril-webhooks release that migrated it");
    }

    /// Returns `ownerDatabase` with the credentials of the new user.
    private static TestDatabase createUserWithoutDdlPrivileges(TestDatabase ownerDatabase) {
        String user = ownerDatabase.user() + "_app";
        String password = ownerDatabase.password();
        String grantDml = "GRANT SELECT, INSERT, UPDATE, DELETE ON ";
        TestDatabase superuserDatabase = ownerDatabase.asSuperuser();
        if (ownerDatabase.type() == DatabaseType.POSTGRESQL) {
            superuserDatabase.executeStatements(
                    "CREATE USER " + user + " PASSWORD '" + password + "'",
                    "REVOKE CREATE ON SCHEMA public FROM PUBLIC",
                    grantDml + "observer_run TO " + user,
                    "ALTER DEFAULT PRIVILEGES FOR USER " + ownerDatabase.user() + " " + grantDml + "TABLES TO " + user);
        } else {
            superuserDatabase.executeStatements("%s %s.* TO %s@'127.0.0.1' IDENTIFIED BY '%s'"
                    .formatted(grantDml, ownerDatabase.name(), user, password));
        }
        return ownerDatabase.asUser(user, password);
    }
}
