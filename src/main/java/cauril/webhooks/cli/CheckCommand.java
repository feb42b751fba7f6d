package cauril.webhooks.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import cauril.webhooks.PaymentEvent;
import cauril.webhooks.cli.option.ArgumentConverters;
import cauril.webhooks.cli.option.SecretOptions;
import cauril.webhooks.cli.option.TimeoutOption;
import cauril.webhooks.cli.output.ConnectionErrors;
import cauril.webhooks.cli.output.ExitCodes;
import cauril.webhooks.cli.output.Hints;
import cauril.webhooks.signature.Secret;
import cauril.webhooks.testing.Reply;
import cauril.webhooks.testing.TestEvent;
import cauril.webhooks.testing.TestSender;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        header = "Checks that your endpoint follows Cauril's webhook rules.",
        description = "Works with any receiver. Sends 9 sample payment.created requests, some with invalid signatures.")
final class CheckCommand extends Subcommand {
    private static final Duration OUT_OF_TOLERANCE = Duration.ofMinutes(6);

    private record Rule(String description, boolean expectsAcknowledgement, Supplier<Reply> request) {}

    @Parameters(
            paramLabel = "URL",
            defaultValue = ArgumentConverters.DEFAULT_URL,
            description = "The endpoint URL. Default: ${DEFAULT-VALUE}.")
    URI url;

    @Option(
            names = "--fast",
            paramLabel = "TIME",
            defaultValue = "2s",
            description = "The maximum response time. Cauril documents no limit. Default: ${DEFAULT-VALUE}.")
    Duration responseTimeLimit;

    @Option(names = "--live", description = "Sets livemode to true.")
    boolean livemode;

    @Mixin
    SecretOptions secretOptions;

    @Mixin
    TimeoutOption timeoutOption;

    private Duration maxResponseTime = Duration.ZERO;
    private Optional<String> skippedInMode = Optional.empty();

    @Override
    public Integer call() throws IOException {
        List<Rule> rules =
                createRules(secretOptions.resolveSecrets(getProcessContext()).getSigningSecret());
        if (!checkRule(rules.getFirst())) {
            // An endpoint that rejects every request would pass all the rules that expect a rejection.
            getOut().println("The other rules are skipped until this one passes. Check the URL and the secret.");
            return maxResponseTime.isZero() ? ExitCodes.NO_RESPONSE : ExitCodes.FAILED;
        }
        boolean allPassed = true;
        for (Rule rule : rules.subList(1, rules.size())) {
            allPassed &= checkRule(rule);
        }
        allPassed &= printResult(
                maxResponseTime.compareTo(responseTimeLimit) <= 0,
                "responds within " + responseTimeLimit.toMillis() + " ms",
                "maximum " + maxResponseTime.toMillis() + " ms");
        skippedInMode.map(Hints::formatSkippedHint).ifPresent(getErr()::println);
        return allPassed ? ExitCodes.OK : ExitCodes.FAILED;
    }

    private List<Rule> createRules(Secret secret) {
        TestSender sender = new TestSender(url, secret, timeoutOption.getTimeout());
        TestEvent<?> firstEvent = createSampleEvent();
        Secret wrongSecret = Secret.of(UUID.randomUUID().toString());
        return List.of(
                new Rule("accepts a valid signature", true, () -> sender.send(firstEvent)),
                new Rule("accepts a duplicate", true, () -> sender.send(firstEvent)),
                new Rule("verifies the raw bytes", true, () -> sender.send(createNonCanonicalBody())),
                new Rule("rejects a missing signature", false, () -> {
                    TestEvent<?> event = createSampleEvent();
                    return sender.post(event.body(), Map.of("Cauril-Event-Id", event.id()));
                }),
                createRejectionRule(
                        "a malformed signature",
                        sender,
                        _ -> "t=" + Instant.now().getEpochSecond() + ",v1=0"),
                createRejectionRule("a wrong secret", sender, event -> wrongSecret.sign(event.body(), Instant.now())),
                createRejectionRule(
                        "a modified body",
                        sender,
                        event -> secret.sign(event.with("amount", 1).body(), Instant.now())),
                createRejectionRule(
                        "a timestamp 6 minutes old",
                        sender,
                        event -> secret.sign(event.body(), Instant.now().minus(OUT_OF_TOLERANCE))),
                createRejectionRule(
                        "a timestamp 6 minutes ahead",
                        sender,
                        event -> secret.sign(event.body(), Instant.now().plus(OUT_OF_TOLERANCE))));
    }

    private Rule createRejectionRule(String defect, TestSender sender, Function<TestEvent<?>, String> signer) {
        return new Rule("rejects " + defect, false, () -> {
            TestEvent<?> event = createSampleEvent();
            return sender.post(
                    event.body(), Map.of("Cauril-Signature", signer.apply(event), "Cauril-Event-Id", event.id()));
        });
    }

    private TestEvent<?> createSampleEvent() {
        return TestEvent.of(PaymentEvent.Created.class).livemode(livemode);
    }

    /// Returns a body whose bytes change if it is parsed and serialized again, or decoded with another charset.
    private byte[] createNonCanonicalBody() {
        String json =
                new String(createSampleEvent().with("note", "A\u00F1o \u20B2").body(), UTF_8);
        return (json.replace(",\"", " ,\r\n\t\"") + "\n").getBytes(UTF_8);
    }

    private boolean checkRule(Rule rule) {
        long startNanos = System.nanoTime();
        Reply response;
        try {
            response = rule.request().get();
        } catch (UncheckedIOException e) {
            return printResult(false, rule.description(), ConnectionErrors.describeError(e));
        }
        Duration responseTime = Duration.ofNanos(System.nanoTime() - startNanos);
        maxResponseTime = responseTime.compareTo(maxResponseTime) > 0 ? responseTime : maxResponseTime;
        skippedInMode = skippedInMode.or(response::skippedInMode);
        boolean passed = rule.expectsAcknowledgement() ? response.acknowledged() : response.status() / 100 == 4;
        return printResult(passed, rule.description(), response.toString());
    }

    /// Prints one result line and returns `passed`.
    private boolean printResult(boolean passed, String description, String actual) {
        getOut().printf("%-4s  %-36s %s%n", passed ? "ok" : "FAIL", description, actual);
        return passed;
    }
}
