package cauril.webhooks.internal.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExternalNameTest {
    /// Stored rows, settings, API clients and dashboards depend on `expectedNames`.
    @ParameterizedTest
    @CsvSource({
        "inbox.EventState, pending done dead skipped dismissed",
        "internal.store.search.ProgressCursor, segmented pruned related",
        "inbox.Action$Kind, replay force_replay dismiss erase replay_all dismiss_all pause resume backfill delete_group import",
        "internal.telemetry.RequestOutcome, accepted skipped duplicate conflict bad_signature bad_body body_timeout unknown_account wrong_method too_large unavailable",
        "internal.telemetry.AttemptOutcome, done failed timed_out interrupted lost",
        "internal.config.Mode, live test any",
        "internal.config.SchemaPolicy, migrate validate",
        "cli.simulate.SentEvent$DeliveryStatus, unsent exhausted delivered retried resent"
    })
    void keepsReleasedSpelling(String enumName, String expectedNames) throws ClassNotFoundException {
        Enum<?>[] constants = Class.forName("cauril.webhooks." + enumName)
                .asSubclass(Enum.class)
                .getEnumConstants();

        assertThat(constants).extracting(ExternalName::format).containsExactly(expectedNames.split(" ", -1));
    }
}
