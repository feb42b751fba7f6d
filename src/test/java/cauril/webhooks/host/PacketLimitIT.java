package cauril.webhooks.host;

import static cauril.webhooks.host.HostWars.createJdbcWar;
import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.DatabaseType;
import cauril.webhooks.fixture.WarBuilder;
import org.junit.jupiter.api.Test;

class PacketLimitIT extends HostTestBase {
    @Test
    void bodyLimitThatExceedsMaxAllowedPacketIsRejected() {
        WarBuilder war = createJdbcWar(DatabaseType.MARIADB.createDatabase()).withSetting("max-body-bytes", "10000000");

        assertThat(deployExpectingFailure(war))
                .contains("cauril.webhook.max-body-bytes is 10000000", "max_allowed_packet is 16777216");
    }
}
