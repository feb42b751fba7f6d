package cauril.webhooks.internal.admin.http;

import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.internal.admin.AdminClient;
import cauril.webhooks.internal.config.Settings;
import cauril.webhooks.signature.Secret;
import cauril.webhooks.signature.Secrets;
import jakarta.servlet.ServletContext;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// All requests come from one IP address. A lockout outlasts the test, and no request waits for it.
class AdminAuthenticatorTest {
    private static final String PASSWORD = AdminClient.createBasicAuthorization("ana", "password");
    private static final String WRONG_PASSWORD = AdminClient.createBasicAuthorization("ana", "wrong");

    /// @param deviceCookie the value of the cookie that the response sets, or null
    private record Response(int status, String deviceCookie) {}

    private final AdminAuthenticator node = createAuthenticator("secret", "token");

    @Test
    void lockoutDoesNotRevealWhetherPasswordIsValid() {
        assertThat(sendRequest(node, WRONG_PASSWORD, null)).isEqualTo(new Response(401, null));

        assertThat(sendRequest(node, WRONG_PASSWORD, null)).isEqualTo(new Response(429, null));
        assertThat(sendRequest(node, PASSWORD, null)).isEqualTo(new Response(429, null));
    }

    @Test
    void deviceCookieFromAnyNodeAndTokenAreAcceptedDuringPasswordLockout() {
        String cookie = sendRequest(createAuthenticator("secret", "token"), PASSWORD, null)
                .deviceCookie();
        sendRequest(node, WRONG_PASSWORD, null);

        assertThat(sendRequest(node, PASSWORD, cookie).status()).isEqualTo(200);
        assertThat(sendRequest(node, "Bearer token", null).status()).isEqualTo(200);
    }

    @Test
    void invalidDeviceCookieDoesNotBypassLockout() {
        String validCookie = sendRequest(node, PASSWORD, null).deviceCookie();
        String otherSecretCookie = sendRequest(createAuthenticator("other secret", "token"), PASSWORD, null)
                .deviceCookie();
        sendRequest(node, WRONG_PASSWORD, null);

        for (String cookie : List.of(otherSecretCookie, "0" + validCookie, validCookie + "0", "", ".", "password")) {
            assertThat(sendRequest(node, PASSWORD, cookie).status()).as(cookie).isEqualTo(429);
        }
    }

    @Test
    void deviceCookieGrantsNoAccessAndHasItsOwnLockout() {
        String cookie = sendRequest(node, PASSWORD, null).deviceCookie();

        assertThat(sendRequest(node, null, cookie).status()).isEqualTo(401);
        assertThat(sendRequest(node, WRONG_PASSWORD, cookie).status()).isEqualTo(401);
        assertThat(sendRequest(node, PASSWORD, cookie).status()).isEqualTo(429);
        assertThat(sendRequest(node, PASSWORD, null).status()).isEqualTo(200);
    }

    @ParameterizedTest
    @CsvSource({"31, 429", "32, 200"})
    void tokenLockoutExemptsOnlyLongTokenAndDoesNotAffectPassword(int tokenLength, int expectedStatus) {
        String token = "t".repeat(tokenLength);
        AdminAuthenticator authenticator = createAuthenticator("secret", token);

        assertThat(sendRequest(authenticator, "Bearer wrong", null).status()).isEqualTo(401);
        assertThat(sendRequest(authenticator, "Bearer wrong", null).status()).isEqualTo(429);
        assertThat(sendRequest(authenticator, "Bearer " + token, null).status()).isEqualTo(expectedStatus);
        assertThat(sendRequest(authenticator, PASSWORD, null).status()).isEqualTo(200);
    }

    private static AdminAuthenticator createAuthenticator(String webhookSecret, String metricsToken) {
        return new AdminAuthenticator(
                new Settings.Admin("password", null, null, null, metricsToken, null),
                () -> new Secrets(List.of(Secret.of(webhookSecret)), List.of()),
                new LoginRateLimiter(Duration.ofHours(1), 0));
    }

    /// Authenticates a request to the metrics, which accept both the password and the token.
    private static Response sendRequest(AdminAuthenticator authenticator, String authorization, String deviceCookie) {
        HttpServletRequest request = createProxy(HttpServletRequest.class, (_, method, _) -> switch (method.getName()) {
            case "getHeader" -> authorization;
            case "getCookies" -> deviceCookie == null ? null : new Cookie[] {new Cookie("cauril_device", deviceCookie)};
            case "getRemoteAddr" -> "127.0.0.1";
            case "getServletContext" -> createProxy(ServletContext.class, (_, _, _) -> "/shop");
            case "getServletPath" -> "/cauril/metrics";
            case "isSecure" -> false;
            default -> throw new UnsupportedOperationException(method.getName());
        });
        AtomicReference<String> issuedCookie = new AtomicReference<>();
        HttpServletResponse response = createProxy(HttpServletResponse.class, (_, _, arguments) -> {
            if (arguments[0].equals("Set-Cookie")) {
                assertThat((String) arguments[1]).endsWith("; Path=/shop/cauril; HttpOnly; SameSite=Lax");
                issuedCookie.set(((String) arguments[1]).split("[=;]", -1)[1]);
            }
            return null;
        });
        try {
            authenticator.authenticateMetricsClient(new AdminExchange(request, response));
            return new Response(200, issuedCookie.get());
        } catch (HttpStatusException error) {
            return new Response(error.getStatus(), issuedCookie.get());
        }
    }

    private static <T> T createProxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
