package cauril.webhooks.bench.host;

import jakarta.annotation.Resource;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import javax.sql.DataSource;

/// The endpoints through which the benchmark reads and resets the results of a run.
@WebServlet("/bench/*")
public class ControlServlet extends HttpServlet {
    public static final String DATA_SOURCE_NAME = "java:app/jdbc/shop";

    @Resource(lookup = DATA_SOURCE_NAME)
    transient DataSource dataSource;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        PrintWriter writer = response.getWriter();
        switch (request.getPathInfo()) {
            case "/commits" -> writer.print(CommitRecorder.formatCountAndLastTime());
            case "/start-recording" -> CommitRecorder.startRecording();
            case "/stop-recording" -> writer.print(CommitRecorder.stopRecording());
            case "/reset" -> writer.print(countAndResetShipments());
            default -> throw new ServletException("Unknown control path");
        }
    }

    /// Returns the number of rows and of distinct event ids, then truncates the table and resets the commit count.
    private String countAndResetShipments() throws ServletException {
        try (Connection connection = dataSource.getConnection();
                var statement = connection.createStatement()) {
            ResultSet row = statement.executeQuery("SELECT count(*), count(DISTINCT event_id) FROM shipment");
            row.next();
            String counts = row.getLong(1) + " " + row.getLong(2);
            statement.execute("TRUNCATE TABLE shipment");
            CommitRecorder.resetCount();
            return counts;
        } catch (SQLException e) {
            throw new ServletException(e);
        }
    }
}
