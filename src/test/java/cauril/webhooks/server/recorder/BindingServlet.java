package cauril.webhooks.server.recorder;

import jakarta.inject.Inject;
import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/// Responds with the outcomes of [BindingObserver], by event id.
@WebServlet(BindingServlet.PATH)
public class BindingServlet extends HttpServlet {
    public static final String PATH = "/binding-outcomes";

    private final Jsonb jsonb = JsonbBuilder.create();

    @Inject
    BindingObserver observer;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.setContentType("application/json; charset=UTF-8");
        jsonb.toJson(observer.getOutcomes(), response.getOutputStream());
    }
}
