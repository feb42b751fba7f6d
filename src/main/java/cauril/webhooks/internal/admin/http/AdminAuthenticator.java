package cauril.webhooks.internal.admin.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import cauril.webhooks.internal.admin.http.LoginRateLimiter.Scope;
import cauril.webhooks.internal.config.Settings;
import cauril.webhooks.internal.store.model.Operator;
import cauril.webhooks.signature.Secrets;
import jakarta.servlet.http.HttpServletResponse;
import java.security.MessageDigest;
import java.security.Principal;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Authenticates admin requests by a role in the host application, by a password or by `metrics.token`.
public final class AdminAuthenticator {
    private static final String BASIC_CHALLENGE = "Basic realm=\"cauril\", charset=\"UTF-8\"";
    private static final Duration LOCKOUT_DURATION = Duration.ofMillis(500);

    /// Webhook requests use the same thread pool, so only a few requests may wait for a lockout to end.
    private static final int MAX_WAITING_REQUESTS = 4;

    /// A random token of this length cannot be guessed at any request rate, so it is accepted during a lockout. A
    /// scraper stores no [DeviceCookie], and would otherwise be locked out by wrong tokens from its IP address.
    private static final int LOCKOUT_EXEMPT_TOKEN_LENGTH = 32;

    private record BasicCredentials(String userName, String password) {}

    private final Settings.Admin settings;
    private final DeviceCookie deviceCookie;
    private final LoginRateLimiter rateLimiter;

    public AdminAuthenticator(Settings.Admin settings, Supplier<Secrets> webhookSecrets) {
        this(settings, webhookSecrets, new LoginRateLimiter(LOCKOUT_DURATION, MAX_WAITING_REQUESTS));
    }

    AdminAuthenticator(Settings.Admin settings, Supplier<Secrets> webhookSecrets, LoginRateLimiter rateLimiter) {
        this.settings = settings;
        this.deviceCookie = new DeviceCookie(webhookSecrets);
        this.rateLimiter = rateLimiter;
    }

    /// Throws [HttpStatusException] unless the request has the metrics token or comes from a user.
    public void authenticateMetricsClient(AdminExchange exchange) {
        String expectedToken = settings.metricsToken();
        Optional<String> bearerToken = findCredentials(exchange, "Bearer");
        if (expectedToken == null || (bearerToken.isEmpty() && (isPasswordConfigured() || isRoleConfigured()))) {
            authenticateUser(exchange);
        } else if (findUserByRole(exchange).isEmpty()
                && (bearerToken.isEmpty() || !verifyToken(exchange, bearerToken.get(), expectedToken))) {
            throw createChallenge(exchange, "Bearer", "wrong_token");
        }
    }

    /// Returns the user who sent the request, or throws [HttpStatusException].
    public AdminUser authenticateUser(AdminExchange exchange) {
        return findUserByRole(exchange).orElseGet(() -> authenticateByPassword(exchange));
    }

    private AdminUser authenticateByPassword(AdminExchange exchange) {
        if (!isPasswordConfigured()) {
            throw isRoleConfigured()
                    ? new HttpStatusException(HttpServletResponse.SC_FORBIDDEN, "no_role")
                    : HttpStatusException.noSuchPath();
        }
        BasicCredentials credentials = findCredentials(exchange, "Basic")
                .flatMap(AdminAuthenticator::decodeBasicCredentials)
                .filter(given -> verifyPassword(exchange, given.password()))
                .orElseThrow(() -> createChallenge(exchange, BASIC_CHALLENGE, "wrong_password"));
        // Released scripts call the API without a name.
        if (credentials.userName().isBlank() && exchange.getEndpointName().equals("console")) {
            throw createChallenge(exchange, BASIC_CHALLENGE, "name_required");
        }
        return new AdminUser(
                new Operator(credentials.userName(), false),
                !matchesPassword(credentials.password(), settings.password()));
    }

    static boolean equalsInConstantTime(String actual, String expected) {
        return MessageDigest.isEqual(actual.getBytes(UTF_8), expected.getBytes(UTF_8));
    }

    private static boolean matchesPassword(String actual, @Nullable String expected) {
        return expected != null && equalsInConstantTime(actual, expected);
    }

    private boolean isPasswordConfigured() {
        return settings.password() != null || settings.readOnlyPassword() != null;
    }

    private boolean isRoleConfigured() {
        return settings.role() != null || settings.readOnlyRole() != null;
    }

    private Optional<AdminUser> findUserByRole(AdminExchange exchange) {
        boolean readOnly = !hasRole(exchange, settings.role());
        if (readOnly && !hasRole(exchange, settings.readOnlyRole())) {
            return Optional.empty();
        }
        Principal user = exchange.request().getUserPrincipal();
        return Optional.of(
                new AdminUser(user == null ? new Operator("", false) : new Operator(user.getName(), true), readOnly));
    }

    private static boolean hasRole(AdminExchange exchange, @Nullable String role) {
        return role != null && exchange.request().isUserInRole(role);
    }

    private boolean verifyToken(AdminExchange exchange, String actual, String expected) {
        BooleanSupplier tokenCheck = () -> equalsInConstantTime(actual, expected);
        return (expected.length() >= LOCKOUT_EXEMPT_TOKEN_LENGTH && tokenCheck.getAsBoolean())
                || rateLimiter.attemptLogin(Scope.TOKEN, getIpAddress(exchange), tokenCheck);
    }

    private boolean verifyPassword(AdminExchange exchange, String actual) {
        BooleanSupplier passwordCheck = () ->
                matchesPassword(actual, settings.password()) || matchesPassword(actual, settings.readOnlyPassword());
        Optional<String> deviceId = deviceCookie.findDeviceId(exchange);
        if (deviceId.isPresent()) {
            return rateLimiter.attemptLogin(Scope.DEVICE, deviceId.get(), passwordCheck);
        }
        boolean valid = rateLimiter.attemptLogin(Scope.PASSWORD, getIpAddress(exchange), passwordCheck);
        if (valid) {
            deviceCookie.issueCookie(exchange);
        }
        return valid;
    }

    private static String getIpAddress(AdminExchange exchange) {
        return String.valueOf(exchange.request().getRemoteAddr());
    }

    private static Optional<String> findCredentials(AdminExchange exchange, String scheme) {
        return Optional.ofNullable(exchange.request().getHeader("Authorization"))
                .filter(header -> header.regionMatches(true, 0, scheme + " ", 0, scheme.length() + 1))
                .map(header -> header.substring(scheme.length()).strip());
    }

    private static Optional<BasicCredentials> decodeBasicCredentials(String base64) {
        try {
            String[] parts = new String(Base64.getDecoder().decode(base64), UTF_8).split(":", 2);
            return parts.length == 2 ? Optional.of(new BasicCredentials(parts[0], parts[1].strip())) : Optional.empty();
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }

    private static HttpStatusException createChallenge(AdminExchange exchange, String challenge, String errorCode) {
        exchange.response().setHeader("WWW-Authenticate", challenge);
        return new HttpStatusException(HttpServletResponse.SC_UNAUTHORIZED, errorCode);
    }
}
