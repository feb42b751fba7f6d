package com.example.shop;

import cauril.webhooks.inbox.DeadJobEvent;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import java.io.IOException;

/// Sends a mail about each job that needs an operator. If the mail fails, the library retries it.
@ApplicationScoped
public class DeadJobAlerter {
    @Inject
    MailClient mailClient;

    void sendAlert(@Observes DeadJobEvent event) throws IOException {
        String job = event.account() + "/" + event.eventId() + "/" + event.group();
        mailClient.sendMail("dead/" + job, "The job " + job + " is dead: " + event.cause());
    }
}
