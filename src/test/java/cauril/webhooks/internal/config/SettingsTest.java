package cauril.webhooks.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import cauril.webhooks.signature.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest extends SettingsTestBase {
    @Test
    void defaultsAreSafe() {
        Settings settings = readSettings();

        assertThat(readDefaultAccount().mode()).isEqualTo(Mode.LIVE);
        assertThat(settings.endpoint().tolerance()).hasMinutes(5);
        assertThat(settings.admin()).isEqualTo(new Settings.Admin(null, null, null, null, null, null));
        assertThat(settings.dispatch().retryDelays().stream().reduce(Duration.ZERO, Duration::plus))
                .isBetween(Duration.ofHours(66), Duration.ofHours(78));
    }

    @Test
    void documentedDefaultsAreTheDefaults() throws IOException {
        Settings defaults = readSettings();

        Pattern.compile("(?m)^\\| `([\\w.-]+)` \\| `([^`]+)` \\|")
                .matcher(Files.readString(Path.of("docs/settings.md")))
                .results()
                .forEach(row -> setProperty(row.group(1), row.group(2)));

        assertThat(properties).hasSize(11);
        assertThat(readSettings())
                .usingRecursiveComparison()
                .ignoringFields("accounts.all.secrets")
                .isEqualTo(defaults);
    }

    @Test
    void caseAndWhitespaceAreNormalized() {
        setProperty("mode", " Test\r\n");
        setProperty("path", "hooks/pay");
        setProperty("workers", "0 ");
        setProperty("retry-delays", "pt1s, PT2M ,P1D,");
        setProperty("executor", "  ");
        setProperty("admin.role", "${UNSET:}");
        environment.put("CAURIL_WEBHOOK_MAX_BODY_BYTES", "2048\r");

        Settings settings = readSettings();

        assertThat(readDefaultAccount().mode()).isEqualTo(Mode.TEST);
        assertThat(readDefaultAccount().path()).isEqualTo("/hooks/pay");
        assertThat(settings.endpoint().maxBodyBytes()).isEqualTo(2048);
        assertThat(settings.dispatch().workerCount()).isZero();
        assertThat(settings.dispatch().executorName()).isNull();
        assertThat(settings.dispatch().retryDelays())
                .containsExactly(Duration.ofSeconds(1), Duration.ofMinutes(2), Duration.ofDays(1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mode           | production           | live, test, any
            schema         | none                 | migrate, validate
            default-group  | Billing              | lowercase letters
            groups.mail.workers      | 0          | from 1 to 1024
            groups.mail.timeout      | 5          | such as 500ms
            groups.mail.retry-delays | soon       | such as 500ms
            readiness.require-database | no       | true or false
            workers        | -1                   | from 0 to 1024
            workers        | 1025                 | from 0 to 1024
            max-body-bytes | 0                    | such as 65536, 64KB or 1MB
            max-body-bytes | 65MB                 | from 1 to 67108864 bytes
            max-body-bytes | 4097MB               | from 1 to 67108864 bytes
            max-body-bytes | 1.5MB                | such as 65536, 64KB or 1MB
            max-body-bytes | 1,024                | such as 65536, 64KB or 1MB
            workers        | 1KB                  | integer
            keep-bodies    | 3M                   | months
            keep-bodies    | 3mo                  | such as 500ms
            keep-bodies    | 36501d               | 100 years
            timeout        | 9999999999999999999d | such as 500ms
            retry-delays   | 1,5s                 | has '1'
            retry-delays   | 1s 5s                | has '1s 5s'
            tolerance      | 300                  | such as 500ms
            tolerance      | -PT5M                | such as 500ms
            timeout        | PT0S                 | such as 500ms
            keep-bodies    | P3M                  | 90d
            retry-delays   | PT1S;PT5S            | such as 500ms
            retry-delays   | ,                    | such as 500ms
            path           | /webhooks/*          | one exact path
            path           | /                    | one exact path
            path           | https://shop/hook    | one exact path
            path           | /a/../cauril/hook    | one exact path
            path           | /cauril              | admin endpoints
            secret-file    | /run/secrets/cauril  | both set
            mode           | ${UNSET}             | without a value
            path           | /hook/${UNSET}       | without a value
            mode           | ${UNSET:test         | without a value
            mode           | ${cauril.webhook.mode} | without a value
            keep-bodies    | ${UNSET}             | without a value
            """)
    void invalidValueIsReportedWithItsFix(String key, String value, String fix) {
        setProperty(key, value);

        assertThatThrownBy(this::readSettings)
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll(key, fix);
    }

    @ParameterizedTest
    @CsvSource({
        "500ms, PT0.5S",
        "30s, PT30S",
        "1.5s, PT1.5S",
        "5m, PT5M",
        "2H, PT2H",
        "90d, P90D",
        "90 D, P90D",
        "1h 30m, PT1H30M",
        "1d12h, PT36H",
        "pt5m, PT5M",
        "P1DT1S, PT24H1S"
    })
    void everyDurationSettingAcceptsUnitsAndIso8601(String value, Duration expected) {
        List.of("tolerance", "timeout", "keep-bodies").forEach(key -> setProperty(key, value));
        setProperty("retry-delays", "1s , " + value + ",");

        Settings settings = readSettings();

        assertThat(settings.endpoint().tolerance()).isEqualTo(expected);
        assertThat(settings.dispatch().timeout()).isEqualTo(expected);
        assertThat(settings.admin().keepBodies()).isEqualTo(expected);
        assertThat(settings.dispatch().retryDelays()).containsExactly(Duration.ofSeconds(1), expected);
    }

    @Test
    void whitespaceSeparatesIso8601Delays() {
        setProperty("retry-delays", "PT1S pt2m\nP1D,,PT3S");

        assertThat(readSettings().dispatch().retryDelays())
                .containsExactly(
                        Duration.ofSeconds(1), Duration.ofMinutes(2), Duration.ofDays(1), Duration.ofSeconds(3));
    }

    @ParameterizedTest
    @CsvSource({
        "2000, 2000",
        "512B, 512",
        "64k, 65536",
        "64 KB, 65536",
        "64KiB, 65536",
        "1MB, 1048576",
        "64mib, 67108864"
    })
    void sizeAcceptsBinaryUnits(String value, int expectedByteCount) {
        setProperty("max-body-bytes", value);

        assertThat(readSettings().endpoint().maxBodyBytes()).isEqualTo(expectedByteCount);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/${HOOK}/pay",
                "/${UNSET:hooks}/${EMPTY:pay}",
                "/${HOOK:${UNSET}}/pay",
                "/${UNSET:${HOOK}}/pay${EMPTY:}",
                "${path.of.${HOOK}}"
            })
    void expressionsAreExpanded(String path) {
        environment.putAll(Map.of("HOOK", "hooks", "EMPTY", ""));
        properties.put("path.of.hooks", "/${HOOK}/pay");
        setProperty("path", path);

        assertThat(readDefaultAccount().path()).isEqualTo("/hooks/pay");
    }

    @Test
    void lastActiveProfileTakesPrecedence() {
        properties.putAll(Map.of(
                "mp.config.profile", "cloud,staging",
                "%cloud.cauril.webhook.workers", "3",
                "%cloud.cauril.webhook.mode", "any",
                "%staging.cauril.webhook.mode", "test"));

        assertThat(readDefaultAccount().mode()).isEqualTo(Mode.TEST);
        assertThat(readSettings().dispatch().workerCount()).isEqualTo(3);
    }

    @Test
    void allInvalidSettingsAreInOneMessage() {
        properties.clear();
        setProperty("timeout", "soon");

        assertThatThrownBy(this::readSettings)
                .hasMessageContainingAll("secret is missing", "datasource is missing", "timeout has 'soon'");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a$b",
                "a$$b",
                "a${user.home}",
                "${absent}a",
                "$ecret",
                "$2a$10$x",
                "${",
                "#a",
                "100%",
                "abc==",
                "a,b",
                "a\\,b",
                "a\\$b",
                "a\\",
                "ñ b"
            })
    void secretsAreLiteral(String secret) {
        environment.put("CAURIL_WEBHOOK_SECRET", secret + "\n");
        setProperty("previous-secret", " " + secret);
        setProperty("admin.password", secret);

        Settings settings = readSettings();

        assertThat(readDefaultAccount().secrets().get().current()).containsExactly(Secret.of(secret));
        assertThat(readDefaultAccount().secrets().get().previous()).containsExactly(Secret.of(secret));
        assertThat(settings.admin().password()).isEqualTo(secret);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "${SHOP_SECRET}",
                " ${SHOP_SECRET}\r\n",
                "${SHOP_SECRET:changeme}",
                "${SHOP_SECRET:-}",
                "${ENV=SHOP_SECRET}",
                "${env.SHOP_SECRET}",
                "${SHOP_A}${SHOP_B}",
                "\"${SHOP_SECRET}\"",
                "'$SHOP_SECRET'",
                "$${SHOP_SECRET}",
                "\\${SHOP_SECRET}",
                "$SHOP_SECRET",
                "$shop_secret",
                "$(SHOP_SECRET)",
                "$(cat /run/shop)",
                "$env:SHOP_SECRET",
                "%SHOP_SECRET%",
                "{{ .Values.shop }}",
                "${{ secrets.SHOP }}",
                "#{SHOP_SECRET}#",
                "@shop.secret@",
                "__SHOP_SECRET__",
                "<shop-secret>",
                "${SHOP_EMPTY}",
                "${SHOP_INDIRECT}",
                "null",
                "undefined",
                "\"\"",
                "# shop secret",
                "// shop secret",
                "shop\u200B",
                "\0a\0"
            })
    void placeholderIsRejectedInEverySecretSettingAndIsNotShown(String placeholder) {
        environment.put("SHOP_EMPTY", "");
        environment.put("SHOP_INDIRECT", "${SHOP_INDIRECT}");
        List<String> keys =
                List.of("secret", "previous-secret", "admin.password", "admin.read-only-password", "metrics.token");
        keys.forEach(key -> setProperty(key, placeholder));

        String message = catchThrowableOfType(ConfigurationException.class, this::readSettings)
                .getMessage();

        assertThat(message.lines().skip(1).map(line -> line.strip().replaceFirst(" .*", "")))
                .containsExactlyElementsOf(
                        keys.stream().map("cauril.webhook."::concat).toList());
        assertThat(message).doesNotContainIgnoringCase("shop");
    }

    @Test
    void referenceIsExpandedOnceInEverySecretSetting() {
        String secret = "a${user.home}\\,$b";
        environment.put("SHOP_SECRET", secret + "\n");
        properties.put("shop.token", "token");
        List.of("secret", "previous-secret", "admin.password").forEach(key -> setProperty(key, "${SHOP_SECRET}"));
        setProperty("metrics.token", "${shop.token}");

        Settings settings = readSettings();

        assertThat(readDefaultAccount().secrets().get().current()).containsExactly(Secret.of(secret));
        assertThat(readDefaultAccount().secrets().get().previous()).containsExactly(Secret.of(secret));
        assertThat(settings.admin().password()).isEqualTo(secret);
        assertThat(settings.admin().metricsToken()).isEqualTo("token");
    }

    @Test
    void multilineValueFollowsTheRulesOfASecretFile() {
        setProperty("secret", "# rotated in January\none\ntwo");
        setProperty("admin.password", "#console\ncorrect horse");
        assertThat(readDefaultAccount().secrets().get().current()).containsExactly(Secret.of("one"), Secret.of("two"));
        assertThat(readSettings().admin().password()).isEqualTo("correct horse");

        setProperty("secret", "one\n${SHOP_SECRET}");
        setProperty("admin.password", "one\ntwo");
        assertThatThrownBy(this::readSettings)
                .hasMessageContainingAll("secret line 2 is a placeholder", "admin.password has 2 values");
    }

    @Test
    void secretOfTheActiveProfileTakesPrecedence() {
        properties.put("mp.config.profile", "staging");
        properties.put("%staging.cauril.webhook.secret", "whsec_staging");

        assertThat(readDefaultAccount().secrets().get().current()).containsExactly(Secret.of("whsec_staging"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"whsec_pasted", "whsec_pasted\0x", "${whsec_pasted}"})
    void secretPastedAsTheFileNameIsNotShown(String pasted) {
        properties.remove("cauril.webhook.secret");
        setProperty("secret-file", pasted);

        assertThatThrownBy(this::readSettings)
                .hasMessageContaining("secret-file")
                .hasMessageNotContaining("whsec_pasted");
    }

    @Test
    void settingsPrintNoSecret() {
        setProperty("admin.password", "whsec_2");
        setProperty("metrics.token", "whsec_3");
        setProperty("admin.read-only-password", "whsec_4");

        Settings settings = readSettings();

        assertThat(settings + " " + readDefaultAccount().secrets().get()).doesNotContain("whsec_");
    }

    @ParameterizedTest
    @ValueSource(strings = {"password", "role"})
    void readOnlyCredentialMustDifferFromAdminCredential(String key) {
        setProperty("admin." + key, "support");
        setProperty("admin.read-only-" + key, "support");

        assertThatThrownBy(this::readSettings)
                .hasMessageContaining("admin.read-only-" + key + " equals cauril.webhook.admin." + key);
    }

    @Test
    void misspelledNamesAreDetected() {
        properties.put("cauril.webhooks.mode", "test");
        environment.put("CAURIL_WEBHOOK_DATASOURCE", "jdbc/other");
        environment.put("CAURIL_WEBHOOK_WORKER", "2");
        environment.put("CAURIL_DB_URL", "jdbc:none");
        var reader = new SettingsReader(createConfig());
        reader.readRawValue("secret");
        reader.readString("datasource");

        assertThat(reader.findUnknownNames())
                .containsExactlyInAnyOrder("CAURIL_WEBHOOK_WORKER", "cauril.webhooks.mode");
    }

    private Account readDefaultAccount() {
        return readSettings().accounts().all().getFirst();
    }
}
