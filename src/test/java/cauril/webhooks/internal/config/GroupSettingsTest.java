package cauril.webhooks.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.internal.config.Settings.DefaultGroup;
import cauril.webhooks.internal.config.Settings.GroupSettings;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GroupSettingsTest extends SettingsTestBase {
    @Test
    void defaultGroupRecordsWhetherItIsSet() {
        assertThat(readSettings().defaultGroup()).isEqualTo(new DefaultGroup("default", false));

        setProperty("default-group", "default");

        assertThat(readSettings().defaultGroup()).isEqualTo(new DefaultGroup("default", true));
    }

    @Test
    void groupSettingsComeFromEverySourceAndDefaultToGlobalValues() {
        setProperty("retry-delays", "1m");
        setProperty("groups.order-sync.timeout", "9s");
        environment.put("CAURIL_WEBHOOK_GROUPS_ORDER_SYNC_RETRY_DELAYS", "2s,3s");
        environment.put("CAURIL_WEBHOOK_GROUPS_MAIL_WORKERS_WORKERS", "3");
        properties.put("mp.config.profile", "staging");
        properties.put("%staging.cauril.webhook.groups.audit.workers", "2");
        properties.put("%production.cauril.webhook.groups.export.workers", "2");

        Settings.Dispatch dispatch = readSettings().dispatch();

        assertThat(dispatch.groupOverrides()).containsOnlyKeys("order-sync", "mail-workers", "audit");
        assertThat(dispatch.getGroupSettings("order-sync", true))
                .isEqualTo(new GroupSettings(
                        8, List.of(Duration.ofSeconds(2), Duration.ofSeconds(3)), Duration.ofSeconds(9)));
        assertThat(dispatch.getGroupSettings("mail-workers", false))
                .isEqualTo(new GroupSettings(3, List.of(Duration.ofMinutes(1)), Duration.ofMinutes(5)));
    }

    @ParameterizedTest
    @CsvSource({
        "8, '', true, 8",
        "8, '', false, 32",
        "8, 2, true, 2",
        "8, 50, true, 8",
        "8, 50, false, 50",
        "0, '', false, 0",
        "0, 50, false, 0"
    })
    void nodeWorkerCountLimitsTransactionalGroups(
            String nodeWorkers, String groupWorkers, boolean transactional, int expectedCount) {
        setProperty("workers", nodeWorkers);
        setProperty("groups.mail.workers", groupWorkers);

        assertThat(readSettings()
                        .dispatch()
                        .getGroupSettings("mail", transactional)
                        .workerCount())
                .isEqualTo(expectedCount);
    }
}
