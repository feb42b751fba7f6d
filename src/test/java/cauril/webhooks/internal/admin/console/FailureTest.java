package cauril.webhooks.internal.admin.console;

import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.internal.admin.http.Messages;
import org.junit.jupiter.api.Test;

class FailureTest {
    private static final String CAUSE = "org.postgresql.util.PSQLException in shop.Orders.markPaid";
    private static final String SOURCE = "PSQLException (in Orders.markPaid)";

    @Test
    void messageIsThatOfRootCauseInErrorTextOfFirstRelease() {
        String error = """
                jakarta.transaction.RollbackException: Transaction marked for rollback.
                \tat shop.Orders.markPaid(Orders.java:7)
                Caused by: jakarta.persistence.PersistenceException: flush failed
                Caused by: org.postgresql.util.PSQLException: ERROR: duplicate key
                  Detail: Key (id)=(7) already exists.""";

        assertThat(Failure.create(Messages.ENGLISH, CAUSE, error))
                .isEqualTo(new Failure("ERROR: duplicate key", SOURCE));
    }

    @Test
    void causeIsMessageIfErrorTextIsErasedOrHasNoMessage() {
        assertThat(Failure.create(Messages.ENGLISH, CAUSE, null)).isEqualTo(new Failure(SOURCE, null));
        assertThat(Failure.create(Messages.ENGLISH, CAUSE, "org.postgresql.util.PSQLException\n\tat a.B.c(B.java:1)"))
                .isEqualTo(new Failure(SOURCE, null));
    }

    @Test
    void causeThatIsNoExceptionIsTranslated() {
        assertThat(Failure.create(
                        Messages.ENGLISH, "timed out", "The attempt exceeded cauril.webhook.timeout (PT1S). Trace: x"))
                .isEqualTo(new Failure("Processing took too long, and was stopped", null));
        assertThat(Failure.create(Messages.ENGLISH, "marked for rollback in shop.Orders.markPaid", "a.B: No stock"))
                .isEqualTo(new Failure(
                        "No stock",
                        "The application canceled its own changes, so nothing was saved (in Orders.markPaid)"));
    }
}
