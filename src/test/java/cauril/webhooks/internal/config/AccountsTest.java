package cauril.webhooks.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import cauril.webhooks.signature.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AccountsTest extends SettingsTestBase {
    @BeforeEach
    void addTwoAccounts() {
        setProperty("accounts", "mx, br-retail,");
        setProperty("accounts.mx.secret", "whsec_mx");
        environment.put("CAURIL_WEBHOOK_ACCOUNTS_BR_RETAIL_SECRET", "whsec_br");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/hooks", "/hooks/"})
    void eachAccountHasItsOwnPathSecretsAndMode(String path) {
        setProperty("path", path);
        setProperty("mode", "test");
        setProperty("accounts.mx.mode", "live");
        setProperty("accounts.mx.previous-secret", "whsec_old");

        assertThat(readSettings().accounts().all())
                .extracting(
                        Account::name,
                        Account::path,
                        Account::mode,
                        account -> account.secrets().get().current(),
                        account -> account.secrets().get().previous())
                .containsExactly(
                        tuple("default", path, Mode.TEST, List.of(Secret.of("whsec_1")), List.of()),
                        tuple(
                                "mx",
                                "/hooks/mx",
                                Mode.LIVE,
                                List.of(Secret.of("whsec_mx")),
                                List.of(Secret.of("whsec_old"))),
                        tuple("br-retail", "/hooks/br-retail", Mode.TEST, List.of(Secret.of("whsec_br")), List.of()));
    }

    @Test
    void defaultAccountIsOptionalAndUnconfiguredAccountsHaveTheTopLevelMode() {
        properties.remove("cauril.webhook.secret");
        setProperty("accounts.mx.mode", "any");

        Accounts accounts = readSettings().accounts();

        assertThat(accounts.listNames()).containsExactly("mx", "br-retail");
        assertThat(accounts.getMode("mx")).isEqualTo(Mode.ANY);
        assertThat(accounts.getMode("removed")).isEqualTo(Mode.LIVE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            accounts                    | mx,MX            | invalid name at position 2
            accounts                    | mx br-retail     | Separate names with commas
            accounts                    | mx,,br-retail    | invalid name at position 2
            accounts                    | whsec_pasted     | invalid name at position 1
            accounts                    | mx,../x          | invalid name at position 2
            accounts                    | mx,mx            | contains 'mx' twice
            accounts                    | default,mx       | Remove it from the list
            accounts                    | mx,cl            | CAURIL_WEBHOOK_ACCOUNTS_CL_SECRET
            accounts.mx.secret          | ${UNSET}         | accounts.mx.secret is a placeholder
            accounts.mx.secret-file     | /run/secrets/mx  | cauril.webhook.accounts.mx.secret-file are both set
            accounts.mx.mode            | production       | accounts.mx.mode is 'production'
            accounts.mx.secret          | whsec_1          | accounts.mx shares a secret with the account 'default'
            accounts.mx.previous-secret | whsec_br         | accounts.br-retail shares a secret with the account 'mx'
            """)
    void invalidAccountIsReportedWithoutAnySecret(String key, String value, String expectedMessage) {
        setProperty(key, value);

        assertThatThrownBy(this::readSettings)
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(expectedMessage)
                .hasMessageNotContaining("whsec_");
    }

    @Test
    void reloadThatAddsTheSecretOfAnotherAccountIsIgnored(@TempDir Path directory) throws IOException {
        Path mxFile = Files.writeString(directory.resolve("mx"), "whsec_mx");
        Path defaultFile = Files.writeString(directory.resolve("default"), "whsec_1");
        properties.keySet().removeIf(name -> name.endsWith(".secret"));
        setProperty("secret-file", defaultFile.toString());
        setProperty("accounts.mx.secret-file", mxFile.toString());
        var nowNanos = new AtomicLong();
        List<Account> accounts = new AccountsReader(new SettingsReader(createConfig()), nowNanos::get)
                .readAccounts()
                .all();

        Files.writeString(mxFile, "whsec_mx\nwhsec_br");
        Files.writeString(defaultFile, "whsec_2");
        nowNanos.set(Duration.ofMinutes(1).toNanos());

        assertThat(accounts.getFirst().secrets().get().current()).containsExactly(Secret.of("whsec_2"));
        assertThat(accounts.get(1).secrets().get().current()).containsExactly(Secret.of("whsec_mx"));
    }
}
