package cauril.webhooks.demo.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReconnectingConnectionTest {
    private final TestDatabase database = DatabaseType.HSQLDB.createDatabase();
    private final List<Connection> physicalConnections = new ArrayList<>();
    private Connection connection;

    @BeforeEach
    void borrowAndBreakConnection() throws SQLException {
        connection = ReconnectingConnection.of(() -> {
            physicalConnections.add(database.createDataSource().getConnection());
            return physicalConnections.getLast();
        });
        connection.beginRequest();
        connection.setAutoCommit(false);
        physicalConnections.getFirst().close();
    }

    @AfterEach
    void closeDatabase() {
        database.closeFiles();
    }

    @Test
    void nextBorrowReconnectsAndRestoresSessionSettings() throws SQLException {
        connection.endRequest();
        connection.beginRequest();

        assertThat(connection.isValid(5)).isTrue();
        assertThat(connection.getAutoCommit()).isFalse();
    }

    @Test
    void secondHandleInOneTransactionDoesNotReconnect() throws SQLException {
        connection.beginRequest();

        assertThatThrownBy(connection::commit).isInstanceOf(SQLException.class);
        assertThat(physicalConnections).hasSize(1);
    }

    @Test
    void brokenConnectionFailsPoolValidation() {
        assertThatThrownBy(connection::getMetaData).isInstanceOf(SQLException.class);
    }
}
