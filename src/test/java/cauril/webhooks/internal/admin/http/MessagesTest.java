package cauril.webhooks.internal.admin.http;

import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.EventState;
import cauril.webhooks.inbox.InboxException;
import cauril.webhooks.inbox.Job;
import cauril.webhooks.internal.telemetry.AttemptOutcome;
import cauril.webhooks.internal.telemetry.Diagnosis;
import cauril.webhooks.internal.telemetry.RejectionCause;
import cauril.webhooks.internal.text.ExternalName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MessagesTest {
    private static final Path TEMPLATE_DIRECTORY =
            Path.of("src/main/resources/cauril/webhooks/internal/admin/console/templates");

    private final Map<String, String> english = Messages.ENGLISH.toMap();

    @Test
    void spanishHasSameKeysAndFormatSpecifiersAsEnglish() {
        Map<String, String> spanish = Messages.SPANISH.toMap();

        assertThat(spanish.keySet()).isEqualTo(english.keySet());
        assertThat(spanish).containsEntry("range_day", "Día");
        english.forEach((key, text) -> assertThat(findMatches("(%(?:\\d\\$)?.)", spanish.get(key)))
                .as(key)
                .isEqualTo(findMatches("(%(?:\\d\\$)?.)", text)));
    }

    @Test
    void everyKeyUsedByTemplatesExists() throws IOException {
        List<String> keys = new ArrayList<>();
        try (Stream<Path> templates = Files.list(TEMPLATE_DIRECTORY)) {
            for (Path template : templates.toList()) {
                keys.addAll(findMatches("\\{\\{messages\\.(\\w+)", Files.readString(template)));
            }
        }

        assertThat(keys).isNotEmpty().isSubsetOf(english.keySet());
    }

    @Test
    void everyKeyDerivedFromEnumConstantExists() {
        assertHasKeys("error_", InboxException.Reason.values());
        assertHasKeys("outcome_", AttemptOutcome.values());
        assertHasKeys("action_", Action.Kind.values());
        assertHasKeys("rejection_", RejectionCause.values());
        assertHasKeys("rejection_advice_", RejectionCause.values());
        assertHasKeys("diagnosis_", Diagnosis.Code.values());
        for (String prefix : List.of("status_", "status_description_", "tile_", "tile_hint_")) {
            assertHasKeys(prefix, EventState.values());
        }
        assertHasKeys("status_", Job.WaitReason.values());
        assertHasKeys("status_description_", Job.WaitReason.values());
        assertThat(QueryParameters.FILTER_NAMES)
                .filteredOn(name -> !name.equals("cursor"))
                .allMatch(name -> english.containsKey("filter_" + name));
    }

    /// The error texts are exempt, because the HTTP API returns them to developers.
    @Test
    void consoleTextsAvoidTermsOfImplementation() {
        Pattern terms = Pattern.compile(
                "(?i)\\b(objects?|objetos?|observ[ae]r|observador|commit|rolled back|nod[eo]s?|worker|replay|livemode|bytes|agotado)");

        Stream.of(english, Messages.SPANISH.toMap())
                .flatMap(texts -> texts.entrySet().stream())
                .filter(entry -> !entry.getKey().startsWith("error_"))
                .forEach(
                        entry -> assertThat(entry.getValue()).as(entry.getKey()).doesNotContainPattern(terms));
    }

    private void assertHasKeys(String prefix, Enum<?>[] constants) {
        assertThat(Stream.of(constants).map(constant -> prefix + ExternalName.format(constant)))
                .isSubsetOf(english.keySet());
    }

    /// Returns group 1 of every match of `regex` in `text`.
    private static List<String> findMatches(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
