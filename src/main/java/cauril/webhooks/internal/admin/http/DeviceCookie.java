package cauril.webhooks.internal.admin.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import cauril.webhooks.internal.config.Settings;
import cauril.webhooks.signature.Secret;
import cauril.webhooks.signature.Secrets;
import java.time.Instant;
import java.util.Base64;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;

/// A signed cookie which proves that its client has logged in before. It grants no access: it only gives the client its
/// own lockout, so that failed logins from the same IP address do not lock it out.
///
/// The signing key is the webhook secret, which all nodes share. It must not be derived from the password: a client
/// could then test passwords by forging cookies, without a rate limit.
final class DeviceCookie {
    private static final String COOKIE_NAME = "cauril_device";

    private final Supplier<Secrets> webhookSecrets;

    DeviceCookie(Supplier<Secrets> webhookSecrets) {
        this.webhookSecrets = webhookSecrets;
    }

    /// Sets a cookie with a new device id.
    void issueCookie(AdminExchange exchange) {
        String path = exchange.request().getServletContext().getContextPath() + Settings.ADMIN_PATH;
        exchange.setCookie(COOKIE_NAME, createCookieValue(UUID.randomUUID().toString()), path);
    }

    /// Returns the device id of the request's cookie, if its signature is valid.
    Optional<String> findDeviceId(AdminExchange exchange) {
        return exchange.getCookieValues(COOKIE_NAME).findFirst().flatMap(value -> {
            String deviceId = value.split("\\.", 2)[0];
            return Optional.of(deviceId)
                    .filter(_ -> AdminAuthenticator.equalsInConstantTime(value, createCookieValue(deviceId)));
        });
    }

    /// The signature cannot authenticate a webhook: the signed text is not JSON, and its timestamp is in 1970.
    private String createCookieValue(String deviceId) {
        Secret secret = webhookSecrets.get().current().getFirst();
        String signature = secret.sign((COOKIE_NAME + ":" + deviceId).getBytes(UTF_8), Instant.EPOCH);
        return deviceId + "." + Base64.getUrlEncoder().withoutPadding().encodeToString(signature.getBytes(UTF_8));
    }
}
