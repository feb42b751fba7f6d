package cauril.webhooks.bench;

import java.nio.file.Files;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/// The benchmark command: `mvn -q -Pbench -Dbench.args="--help"`. It requires Linux, to read CPU times from `/proc`.
@Command(
        name = "benchmark",
        showDefaultValues = true,
        sortOptions = false,
        description =
                "Compares the library with other durable receivers. Add the Maven profile wildfly to run on WildFly.")
public final class Benchmark implements Callable<Integer> {
    @Parameters(
            paramLabel = "SCENARIO",
            defaultValue = "main",
            completionCandidates = ScenarioNames.class,
            description = "Any of: ${COMPLETION-CANDIDATES}. 'cases' selects those from baseline to large-bodies.")
    List<String> scenarioNames;

    @Mixin
    BenchmarkOptions options;

    @Option(names = "--help", usageHelp = true, description = "Shows this text.")
    boolean helpRequested;

    @Spec
    CommandSpec spec;

    public static void main(String[] arguments) {
        System.setProperty("java.awt.headless", "true");
        System.exit(new CommandLine(new Benchmark())
                .registerConverter(Receiver.class, name -> parseConstant(Receiver.class, name))
                .execute(arguments));
    }

    @Override
    public Integer call() {
        if (options.getReceivers().contains(Receiver.REFERENCE)
                && (options.referenceJar == null || !Files.isRegularFile(options.referenceJar))) {
            throw new ParameterException(
                    spec.commandLine(), "--reference-jar must be the path of a jar file, not " + options.referenceJar);
        }
        Set<Scenario> scenarios = EnumSet.noneOf(Scenario.class);
        scenarioNames.forEach(name -> scenarios.addAll(
                switch (name) {
                    case "all" -> EnumSet.allOf(Scenario.class);
                    case "cases" -> Scenario.getWorkloadScenarios();
                    default -> Set.of(parseConstant(Scenario.class, name));
                }));
        try (var context = new BenchmarkContext(options, scenarios.contains(Scenario.COUNTS))) {
            int exitCode = 0;
            for (Scenario scenario : scenarios) {
                try {
                    scenario.run(context);
                } catch (RuntimeException | AssertionError e) {
                    exitCode = 1;
                    String firstLine = e.toString().lines().findFirst().orElseThrow();
                    context.report.addParagraph("**%s failed:** %s".formatted(toArgumentName(scenario), firstLine));
                    e.printStackTrace(System.err);
                    // The unprocessed events of the failed scenario would invalidate the next one.
                    context.closeSharedDeployments();
                }
            }
            return exitCode;
        }
    }

    private static <E extends Enum<E>> E parseConstant(Class<E> type, String name) {
        List<E> constants = List.of(type.getEnumConstants());
        return constants.stream()
                .filter(constant -> toArgumentName(constant).equals(name))
                .findFirst()
                .orElseThrow(() -> new TypeConversionException("Unknown value %s, expected one of %s"
                        .formatted(
                                name,
                                constants.stream()
                                        .map(Benchmark::toArgumentName)
                                        .toList())));
    }

    private static String toArgumentName(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    static final class ScenarioNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Stream.concat(Stream.of(Scenario.values()).map(Benchmark::toArgumentName), Stream.of("cases", "all"))
                    .iterator();
        }
    }
}
