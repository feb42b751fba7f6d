package cauril.webhooks.server.failing;

import cauril.webhooks.CaurilEvent;
import cauril.webhooks.InvoiceEvent;
import cauril.webhooks.testing.TestEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.RequestScoped;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.TransactionPhase;
import jakarta.inject.Inject;
import jakarta.inject.Qualifier;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/// Fires test events outside any attempt, and responds with the observers that were called.
@WebServlet(TestEventServlet.PATH)
public class TestEventServlet extends HttpServlet {
    public static final String PATH = "/fire-test-event";

    @Qualifier
    @Retention(RetentionPolicy.RUNTIME)
    public @interface Imported {}

    @RequestScoped
    public static class InvoiceObservers {
        private final Set<String> calledObservers = new TreeSet<>();

        void recordPlain(@Observes InvoiceEvent.Paid event) {
            calledObservers.add("plain");
        }

        void recordQualified(@Observes @Imported InvoiceEvent.Paid event) {
            calledObservers.add("qualified");
        }

        void recordAfterSuccess(@Observes(during = TransactionPhase.AFTER_SUCCESS) InvoiceEvent.Paid event) {
            calledObservers.add("after success");
        }

        void throwException(@Observes @Priority(1) InvoiceEvent.Created event) {
            throw new UnsupportedOperationException();
        }

        public List<String> getCalledObservers() {
            return List.copyOf(calledObservers);
        }
    }

    @Inject
    @Imported
    Event<CaurilEvent> importedEvent;

    @Inject
    FailingService transactions;

    @Inject
    InvoiceObservers observers;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        transactions.runInTransaction(
                () -> importedEvent.fire(TestEvent.of(InvoiceEvent.Paid.class).build()));
        response.getWriter().print(observers.getCalledObservers());
        try {
            importedEvent.fire(TestEvent.of(InvoiceEvent.Created.class).build());
        } catch (UnsupportedOperationException _) {
            response.getWriter().print(" and an unwrapped exception");
        }
    }
}
