package cauril.webhooks.bench.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import cauril.webhooks.signature.Secret;
import cauril.webhooks.signature.Secrets;
import cauril.webhooks.signature.Verdict;
import cauril.webhooks.signature.Verifier;
import jakarta.inject.Inject;
import jakarta.json.bind.JsonbException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;

/// The webhook endpoint of every [Peer]. It verifies signatures with the library's [Verifier].
@WebServlet(urlPatterns = "/webhooks/cauril", loadOnStartup = 1)
public class PeerServlet extends HttpServlet {
    private static final int MAX_BODY_BYTES = 1 << 20;
    private static final byte[] ACCEPTED_BODY = "accepted\n".getBytes(UTF_8);
    private static final Verifier VERIFIER = new Verifier(Duration.ofMinutes(5), Clock.systemUTC());
    private static final Secrets SECRETS =
            new Secrets(List.of(Secret.of(System.getenv("CAURIL_WEBHOOK_SECRET"))), List.of());

    @Inject
    transient Peer peer;

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
        int contentLength = request.getContentLength();
        byte[] body = request.getInputStream()
                .readNBytes(contentLength < 0 ? MAX_BODY_BYTES : Math.min(contentLength, MAX_BODY_BYTES));
        if (!(VERIFIER.verify(request.getHeader("Cauril-Signature"), body, SECRETS) instanceof Verdict.Valid)) {
            response.setStatus(HttpServletResponse.SC_BAD_REQUEST);
            return;
        }
        try {
            peer.acceptEvent(EventEnvelope.parseBody(body), body);
            response.setContentType("text/plain");
            response.setContentLength(ACCEPTED_BODY.length);
            response.getOutputStream().write(ACCEPTED_BODY);
        } catch (JsonbException _) {
            response.setStatus(HttpServletResponse.SC_BAD_REQUEST);
        } catch (Exception e) {
            log("Cannot store the event", e);
            response.setStatus(HttpServletResponse.SC_SERVICE_UNAVAILABLE);
        }
    }
}
