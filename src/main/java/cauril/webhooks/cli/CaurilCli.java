package cauril.webhooks.cli;

import cauril.webhooks.cli.option.ArgumentConverters;
import cauril.webhooks.cli.option.ProcessContext;
import cauril.webhooks.cli.output.CommandException;
import cauril.webhooks.cli.output.ExitCodes;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/// The entry point of `cauril.jar`.
@Command(
        name = "cauril",
        description = "Simulates Cauril on your own machine, and administers a receiver. It is not made by Cauril.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        usageHelpWidth = 110,
        versionProvider = CaurilCli.VersionProvider.class,
        subcommands = {
            TriggerCommand.class,
            SendCommand.class,
            SignCommand.class,
            VerifyCommand.class,
            SimulateCommand.class,
            CheckCommand.class,
            EventsCommand.class,
            ReplayCommand.class,
            StatsCommand.class,
            GroupsCommand.class,
            BackfillCommand.class,
            ImportCommand.class,
            CommandLine.HelpCommand.class
        },
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:Success.",
            "1:The receiver rejected a request, or the signature or a check failed.",
            "2:Invalid argument, file or secret.",
            "3:No response from the receiver.",
            "4:A 2xx response that is not from cauril-webhooks, such as a login page."
        })
public final class CaurilCli implements ProcessContext.Provider {
    private final ProcessContext processContext;

    private CaurilCli(ProcessContext processContext) {
        this.processContext = processContext;
    }

    /// Runs one command and exits with its exit code.
    public static void main(String[] args) {
        System.exit(createCommandLine(System.getenv()).execute(args));
    }

    /// Creates a command line that reads its environment variables from `environment`.
    public static CommandLine createCommandLine(Map<String, String> environment) {
        return createCommandLine(new ProcessContext(environment, Path.of(""), System.in));
    }

    static CommandLine createCommandLine(ProcessContext processContext) {
        return new CommandLine(new CaurilCli(processContext))
                .setExpandAtFiles(false)
                .registerConverter(URI.class, ArgumentConverters::parseUrl)
                .registerConverter(Instant.class, ArgumentConverters::parseInstant)
                .registerConverter(Duration.class, ArgumentConverters::parseDuration)
                .setParameterExceptionHandler(CaurilCli::handleParameterException)
                .setExecutionExceptionHandler((exception, commandLine, _) -> {
                    CommandException error = switch (exception) {
                        case CommandException commandException -> commandException;
                        case IOException ioException -> CommandException.of(ioException);
                        default -> throw exception;
                    };
                    commandLine.getErr().println(error.getMessage());
                    return error.getExitCode();
                });
    }

    @Override
    public ProcessContext getProcessContext() {
        return processContext;
    }

    private static int handleParameterException(ParameterException exception, String[] args) {
        CommandLine commandLine = exception.getCommandLine();
        PrintWriter err = commandLine.getErr();
        if (args.length == 0) {
            commandLine.usage(err);
        } else {
            err.println(exception.getMessage());
            UnmatchedArgumentException.printSuggestions(exception, err);
            err.println("See: " + commandLine.getCommandSpec().qualifiedName() + " --help");
        }
        return ExitCodes.USAGE;
    }

    static final class VersionProvider implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "cauril-webhooks " + CaurilCli.class.getPackage().getImplementationVersion()
            };
        }
    }
}
