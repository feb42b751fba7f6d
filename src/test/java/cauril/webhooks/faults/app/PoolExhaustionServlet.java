package cauril.webhooks.faults.app;

import jakarta.annotation.Resource;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;

/// Uses the connection pool as the host application. Each request to `hold` keeps one connection until a request to
/// `release`. `count` returns how many connections `hold` has obtained.
@WebServlet("/connections/*")
public class PoolExhaustionServlet extends HttpServlet {
    private final CountDownLatch releaseLatch = new CountDownLatch(1);
    private final AtomicInteger heldCount = new AtomicInteger();

    @Resource(lookup = FaultyObserver.DATA_SOURCE_NAME)
    DataSource dataSource;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
            throws ServletException, IOException {
        switch (request.getPathInfo()) {
            case "/hold" -> holdConnection();
            case "/release" -> releaseLatch.countDown();
            case "/count" -> response.getWriter().print(heldCount.get());
            default -> response.sendError(HttpServletResponse.SC_NOT_FOUND);
        }
    }

    private void holdConnection() throws ServletException {
        try (Connection connection = dataSource.getConnection()) {
            connection.getAutoCommit();
            heldCount.incrementAndGet();
            releaseLatch.await(3, TimeUnit.MINUTES);
        } catch (SQLException | InterruptedException e) {
            throw new ServletException(e);
        }
    }
}
