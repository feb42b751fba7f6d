package cauril.webhooks.bench;

import static cauril.webhooks.bench.MarkdownReport.formatDecimal;
import static cauril.webhooks.bench.MarkdownReport.formatInteger;

import cauril.webhooks.bench.load.Load;
import cauril.webhooks.fixture.TestDatabase;
import cauril.webhooks.fixture.Unchecked;
import java.time.Duration;
import java.util.List;

/// Reports the statements, commits and WAL writes of each receiver, from the statistics views of PostgreSQL.
final class DatabaseStatistics {
    /// An idle PostgreSQL session publishes its statistics within 10 s.
    private static final Duration STATISTICS_DELAY = Duration.ofSeconds(11);

    private static final List<String> COLUMNS = List.of(
            "", "Statements/event", "Commits/event", "WAL flushes/event", "WAL bytes/event", "Statements/s when idle");
    private static final String SELECT_STATEMENTS_SQL = """
            SELECT query, calls, total_exec_time FROM pg_stat_statements
            WHERE pg_get_userbyid(userid) = ? AND query !~* '^(BEGIN|COMMIT|ROLLBACK)' ORDER BY calls DESC""";
    private static final String SELECT_TOTALS_SQL = """
            SELECT xact_commit, wal_sync, wal_bytes FROM pg_stat_database, pg_stat_wal WHERE datname = current_database()""";
    private static final String SELECT_MILLIS_SINCE_RESET_SQL =
            "SELECT (extract(epoch FROM now() - stats_reset) * 1000)::BIGINT FROM pg_stat_statements_info";

    private DatabaseStatistics() {}

    /// Installs `pg_stat_statements` with tracking disabled, so that it does not slow the other scenarios.
    static void installExtension(TestDatabase database) {
        database.asSuperuser().executeStatements("ALTER SYSTEM SET shared_preload_libraries = pg_stat_statements");
        database.server().stop();
        database.server().start();
        database.asSuperuser().executeStatements("CREATE EXTENSION pg_stat_statements");
        setTrackingLevel(database, "none");
    }

    static void measureReceivers(BenchmarkContext context) {
        List<Deployment> deployments = context.getComparedDeployments();
        deployments.forEach(deployment -> setTrackingLevel(deployment.database, "top"));
        waitForStatistics();
        List<Measurement> measurements = deployments.stream()
                .map(deployment -> measureDeployment(deployment, context.options.eventCount))
                .toList();
        waitForStatistics();
        for (Measurement measurement : measurements) {
            Totals before = measurement.initialTotals();
            Totals after = queryTotals(measurement.deployment());
            double eventCount = measurement.eventCount();
            context.report.addRow(
                    "Database statistics; BEGIN and COMMIT are not counted as statements",
                    COLUMNS,
                    List.of(
                            measurement.deployment().receiver.label,
                            formatDecimal(sumCalls(measurement.statements()) / eventCount),
                            formatDecimal((after.commitCount() - before.commitCount()) / eventCount),
                            formatDecimal((after.walFlushCount() - before.walFlushCount()) / eventCount),
                            formatInteger((after.walBytes() - before.walBytes()) / eventCount),
                            formatDecimal(measurement.idleStatementsPerSecond())));
            setTrackingLevel(measurement.deployment().database, "none");
        }
        measurements.forEach(measurement -> reportFrequentStatements(context.report, measurement));
    }

    private static Measurement measureDeployment(Deployment deployment, int eventCount) {
        double idleMillis = deployment.database.asSuperuser().queryLong(SELECT_MILLIS_SINCE_RESET_SQL);
        double idleStatementsPerSecond = sumCalls(queryAndResetStatements(deployment)) * 1000 / idleMillis;
        Totals initialTotals = queryTotals(deployment);
        Load load = deployment.createLoad(eventCount);
        deployment.measureAndVerify(load);
        deployment.awaitIdleCpu();
        return new Measurement(
                deployment,
                load.requests().size(),
                idleStatementsPerSecond,
                initialTotals,
                queryAndResetStatements(deployment));
    }

    /// Lists the statements that ran at least once per 200 events.
    private static void reportFrequentStatements(MarkdownReport report, Measurement measurement) {
        measurement.statements().stream()
                .filter(statement -> statement.callCount() * 200 >= measurement.eventCount())
                .forEach(statement -> report.addRow(
                        "Statements of " + measurement.deployment().receiver.label,
                        List.of("", "Calls/event", "Elapsed µs/event"),
                        List.of(
                                "`%.90s`".formatted(statement.sql().replaceAll("\\s+", " ")),
                                formatDecimal((double) statement.callCount() / measurement.eventCount()),
                                formatInteger(statement.totalMillis() * 1000 / measurement.eventCount()))));
    }

    private static void setTrackingLevel(TestDatabase database, String level) {
        database.asSuperuser()
                .executeStatements(
                        "ALTER SYSTEM SET pg_stat_statements.track = '" + level + "'",
                        "SELECT pg_reload_conf(), pg_stat_statements_reset()");
    }

    private static List<StatementStatistics> queryAndResetStatements(Deployment deployment) {
        TestDatabase superuser = deployment.database.asSuperuser();
        List<StatementStatistics> statements = superuser.queryRows(
                SELECT_STATEMENTS_SQL,
                row -> new StatementStatistics(row.getString(1), row.getLong(2), row.getDouble(3)),
                deployment.database.user());
        superuser.executeStatements("SELECT pg_stat_statements_reset()");
        return statements;
    }

    private static Totals queryTotals(Deployment deployment) {
        return deployment
                .database
                .asSuperuser()
                .queryRows(SELECT_TOTALS_SQL, row -> new Totals(row.getLong(1), row.getLong(2), row.getLong(3)))
                .getFirst();
    }

    private static double sumCalls(List<StatementStatistics> statements) {
        return statements.stream().mapToDouble(StatementStatistics::callCount).sum();
    }

    private static void waitForStatistics() {
        Unchecked.run(() -> Thread.sleep(STATISTICS_DELAY));
    }

    private record StatementStatistics(String sql, long callCount, double totalMillis) {}

    private record Totals(long commitCount, long walFlushCount, long walBytes) {}

    private record Measurement(
            Deployment deployment,
            int eventCount,
            double idleStatementsPerSecond,
            Totals initialTotals,
            List<StatementStatistics> statements) {}
}
