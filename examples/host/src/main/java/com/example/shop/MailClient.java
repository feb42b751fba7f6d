package com.example.shop;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.enterprise.context.ApplicationScoped;
import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;

/// Sends mail through the HTTP API at `SHOP_MAIL_URL`. Jakarta Mail is an alternative.
@ApplicationScoped
public class MailClient {
    private static final int TIMEOUT_MILLIS = 10_000;

    /// The mail provider uses `idempotencyKey` to discard a duplicate request.
    public void sendMail(String idempotencyKey, String text) throws IOException {
        var connection = (HttpURLConnection)
                URI.create(System.getenv("SHOP_MAIL_URL")).toURL().openConnection();
        connection.setConnectTimeout(TIMEOUT_MILLIS);
        connection.setReadTimeout(TIMEOUT_MILLIS);
        connection.setRequestProperty("Idempotency-Key", URLEncoder.encode(idempotencyKey, UTF_8));
        connection.setDoOutput(true);
        try (OutputStream body = connection.getOutputStream()) {
            body.write(text.getBytes(UTF_8));
        }
        connection.getInputStream().close(); // Throws IOException if the status is 400 or higher.
    }
}
