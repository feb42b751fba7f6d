package cauril.webhooks.internal.admin.metrics;

import cauril.webhooks.internal.admin.service.RejectedRequestLog;
import cauril.webhooks.internal.config.Account;
import cauril.webhooks.internal.config.Accounts;
import cauril.webhooks.internal.store.report.ThroughputCounts;
import cauril.webhooks.internal.telemetry.AttemptOutcome;
import cauril.webhooks.internal.telemetry.Diagnosis;
import cauril.webhooks.internal.telemetry.MetricsListener;
import cauril.webhooks.internal.telemetry.RejectionCause;
import cauril.webhooks.internal.telemetry.RequestListener;
import cauril.webhooks.internal.telemetry.RequestOutcome;
import cauril.webhooks.internal.telemetry.SecretLabel;
import cauril.webhooks.internal.telemetry.TimedOutAttempts;
import cauril.webhooks.internal.text.ExternalName;
import io.prometheus.metrics.config.PrometheusProperties;
import io.prometheus.metrics.core.datapoints.CounterDataPoint;
import io.prometheus.metrics.core.datapoints.DistributionDataPoint;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.prometheus.metrics.model.snapshots.Unit;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The counters and histograms of this node. Every label value comes from an enum, the settings or the code.
public final class NodeMetrics implements MetricsListener, RequestListener {
    /// Explicit defaults, so that the host's Prometheus properties do not apply to these metrics.
    private static final PrometheusProperties PROPERTIES =
            PrometheusProperties.builder().build();

    private final PrometheusRegistry registry = new PrometheusRegistry();
    private final Map<RequestOutcome, CounterDataPoint> requestCounters = registerOutcomeCounters(
            RequestOutcome.class, "cauril_deliveries_total", "Requests to the webhook path, by outcome.");
    private final Map<AttemptOutcome, CounterDataPoint> attemptCounters = registerOutcomeCounters(
            AttemptOutcome.class, "cauril_attempts_total", "Attempts to run the observers of an event, by outcome.");
    private final CounterDataPoint previousSecretCounter = createCounterBuilder(
                    "cauril_previous_secret_matches_total", "Signatures that matched only previous-secret.")
            .register(registry);
    private final CounterDataPoint afterSuccessFailureCounter = createCounterBuilder(
                    "cauril_after_success_failures_total",
                    "Committed attempts in which an AFTER_SUCCESS observer threw or timed out.")
            .register(registry);
    private final DistributionDataPoint responseSeconds = registerHistogram(
            "cauril_reply_seconds",
            "Time from receiving a request to sending its response.",
            new double[] {.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10});
    private final DistributionDataPoint attemptSeconds =
            registerHistogram("cauril_processing_seconds", "Duration of attempts.", new double[] {
                .001, .005, .01, .05, .1, .5, 1, 5, 15, 60, 300
            });
    private final Counter accountRequestCounter = createCounterBuilder(
                    "cauril_account_deliveries_total", "Requests to the path of an account, by outcome.")
            .labelNames("account", "outcome")
            .register(registry);
    private final Counter secretMatchCounter = createCounterBuilder(
                    "cauril_secret_matches_total", "Valid signatures, by the position of the secret.")
            .labelNames("account", "secret")
            .register(registry);
    private final Counter jobAttemptCounter = createCounterBuilder(
                    "cauril_job_attempts_total", "Attempts, by group, account and outcome.")
            .labelNames("group", "account", "outcome")
            .register(registry);
    private final Accounts accounts;
    private final RejectedRequestLog rejectedRequests;
    private volatile List<TimedOutAttempts> timedOutAttempts = List.of();

    public NodeMetrics(Accounts accounts, RejectedRequestLog rejectedRequests) {
        this.accounts = accounts;
        this.rejectedRequests = rejectedRequests;
    }

    @Override
    public void onResponse(@Nullable String account, RequestOutcome outcome, long durationNanos) {
        getCounter(requestCounters, outcome).inc();
        responseSeconds.observe(Unit.nanosToSeconds(durationNanos));
        if (account != null) {
            accountRequestCounter.labelValues(account, outcome.toExternalName()).inc();
        }
    }

    @Override
    public void onRejection(
            @Nullable String account, RequestOutcome outcome, RejectionCause cause, @Nullable Diagnosis diagnosis) {
        rejectedRequests.addRejection(account, outcome, cause, diagnosis);
    }

    @Override
    public void onSecretMatch(String account, SecretLabel secret) {
        secretMatchCounter.labelValues(account, secret.toString()).inc();
        if (secret.previous()) {
            previousSecretCounter.inc();
        }
    }

    @Override
    public void onAttempt(String group, @Nullable String account, AttemptOutcome outcome, long durationNanos) {
        getCounter(attemptCounters, outcome).inc();
        jobAttemptCounter
                .labelValues(group, Objects.requireNonNullElse(account, ""), outcome.toExternalName())
                .inc();
        // The duration of a lost attempt is unknown.
        if (outcome != AttemptOutcome.LOST) {
            attemptSeconds.observe(Unit.nanosToSeconds(durationNanos));
        }
    }

    @Override
    public void onAfterSuccessFailure(String group) {
        afterSuccessFailureCounter.inc();
    }

    @Override
    public void onTimedOutAttempts(List<TimedOutAttempts> attempts) {
        timedOutAttempts = attempts;
    }

    /// Returns the counts since this node started.
    public ThroughputCounts getThroughputCounts() {
        return new ThroughputCounts(
                sumCounters(requestCounters, List.of(RequestOutcome.ACCEPTED, RequestOutcome.SKIPPED)),
                sumCounters(attemptCounters, List.of(AttemptOutcome.DONE)),
                sumCounters(
                        attemptCounters,
                        List.of(AttemptOutcome.FAILED, AttemptOutcome.TIMED_OUT, AttemptOutcome.LOST)));
    }

    List<TimedOutAttempts> getTimedOutAttempts() {
        return timedOutAttempts;
    }

    /// Creates the missing series with the value 0 first, because `increase()` does not see a series' first value.
    MetricSnapshots collectSnapshots(List<String> groups) {
        for (Account account : accounts.all()) {
            for (RequestOutcome outcome : RequestOutcome.values()) {
                accountRequestCounter.initLabelValues(account.name(), outcome.toExternalName());
            }
            for (SecretLabel secret : SecretLabel.listLabels(account.secrets().get())) {
                secretMatchCounter.initLabelValues(account.name(), secret.toString());
            }
            for (AttemptOutcome outcome : AttemptOutcome.values()) {
                groups.forEach(
                        group -> jobAttemptCounter.initLabelValues(group, account.name(), outcome.toExternalName()));
            }
        }
        return registry.scrape();
    }

    private <E extends Enum<E> & ExternalName> Map<E, CounterDataPoint> registerOutcomeCounters(
            Class<E> outcomeType, String name, String help) {
        Counter counter = createCounterBuilder(name, help).labelNames("outcome").register(registry);
        Map<E, CounterDataPoint> counters = new EnumMap<>(outcomeType);
        for (E outcome : outcomeType.getEnumConstants()) {
            counters.put(outcome, counter.labelValues(outcome.toExternalName()));
        }
        return counters;
    }

    private static Counter.Builder createCounterBuilder(String name, String help) {
        return Counter.builder(PROPERTIES).name(name).help(help).withoutExemplars();
    }

    private DistributionDataPoint registerHistogram(String name, String help, double[] upperBounds) {
        return Histogram.builder(PROPERTIES)
                .name(name)
                .help(help)
                .classicOnly()
                .classicUpperBounds(upperBounds)
                .withoutExemplars()
                .register(registry)
                .labelValues();
    }

    private static <E> CounterDataPoint getCounter(Map<E, CounterDataPoint> counters, E outcome) {
        return Objects.requireNonNull(counters.get(outcome));
    }

    private static <E> long sumCounters(Map<E, CounterDataPoint> counters, List<E> outcomes) {
        return outcomes.stream()
                .mapToLong(outcome -> getCounter(counters, outcome).getLongValue())
                .sum();
    }
}
