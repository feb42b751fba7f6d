package cauril.webhooks.cli.option;

import cauril.webhooks.cli.output.CommandException;
import cauril.webhooks.internal.config.SecretParser;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import picocli.CommandLine.Model.CommandSpec;

/// The parts of the operating system process that a command reads. Tests supply their own values.
public record ProcessContext(Map<String, String> environment, Path workingDirectory, InputStream standardInput) {
    /// Implemented by the root command.
    public interface Provider {
        ProcessContext getProcessContext();
    }

    /// Returns the context of the command line that contains `commandSpec`.
    public static ProcessContext of(CommandSpec commandSpec) {
        return ((Provider) commandSpec.root().userObject()).getProcessContext();
    }

    /// Returns the environment variable `name`, unless it is unset or blank.
    Optional<String> findVariable(String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
    }

    /// Returns the result of `parser`, which is a method of [SecretParser], for the environment variable `name`.
    <T> Optional<T> findSecretVariable(String name, Function<String, T> parser) {
        try {
            return findVariable(name)
                    .map(value -> SecretParser.expandReference(value, this::findVariable))
                    .map(parser);
        } catch (IllegalArgumentException e) {
            throw new CommandException(name + " " + e.getMessage() + ".");
        }
    }

    /// Omits `environment`, which contains secrets.
    @Override
    public String toString() {
        return "ProcessContext[workingDirectory=" + workingDirectory + "]";
    }
}
