package com.example.shop;

import cauril.webhooks.inbox.WebhookInbox;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Startup;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/// Imports the event ids that the shop's previous receiver has processed for the account `mx`, so that Cauril's
/// retries of them are duplicates. It runs before the first request, and can be repeated.
@ApplicationScoped
public class ProcessedIdImporter {
    @Inject
    WebhookInbox inbox;

    void importProcessedIds(@Observes Startup startup) throws IOException {
        String file = System.getenv("SHOP_PROCESSED_IDS_FILE");
        if (file != null) {
            try (Stream<String> ids = Files.lines(Path.of(file))) {
                inbox.importProcessedIds("mx", ids);
            }
        }
    }
}
