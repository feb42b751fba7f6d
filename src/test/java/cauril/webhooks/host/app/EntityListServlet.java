package cauril.webhooks.host.app;

import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.persistence.metamodel.EntityType;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/// Lists the entities of the application's only persistence unit.
@WebServlet("/entities")
public class EntityListServlet extends HttpServlet {
    private static final long serialVersionUID = 1L;

    @PersistenceContext
    transient EntityManager entityManager;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.getWriter()
                .print(entityManager.getMetamodel().getEntities().stream()
                        .map(EntityType::getName)
                        .toList());
    }
}
