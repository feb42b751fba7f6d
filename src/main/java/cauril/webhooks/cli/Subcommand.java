package cauril.webhooks.cli;

import cauril.webhooks.cli.option.ProcessContext;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/// The base class of the commands. `call()` returns one of the `ExitCodes`.
abstract class Subcommand implements Callable<Integer> {
    @Spec
    CommandSpec commandSpec;

    final PrintWriter getOut() {
        return commandSpec.commandLine().getOut();
    }

    final PrintWriter getErr() {
        return commandSpec.commandLine().getErr();
    }

    final ProcessContext getProcessContext() {
        return ProcessContext.of(commandSpec);
    }
}
