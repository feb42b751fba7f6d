package cauril.webhooks.server.recorder;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.inject.Inject;
import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.Charset;

/// POST returns the observed attempts of the event whose id is the request body. GET returns the default charset.
@WebServlet("/invocations")
public class InvocationServlet extends HttpServlet {
    private final Jsonb jsonb = JsonbBuilder.create();

    @Inject
    InvocationRecorder recorder;

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String eventId = new String(request.getInputStream().readAllBytes(), UTF_8);
        response.getOutputStream()
                .write(jsonb.toJson(recorder.getAttempts(eventId)).getBytes(UTF_8));
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.getWriter().print(Charset.defaultCharset());
    }
}
