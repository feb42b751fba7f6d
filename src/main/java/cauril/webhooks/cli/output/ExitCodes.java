package cauril.webhooks.cli.output;

/// The exit codes of all commands. `--help` describes each one.
public final class ExitCodes {
    public static final int OK = 0;
    public static final int FAILED = 1;
    public static final int USAGE = 2;
    public static final int NO_RESPONSE = 3;
    public static final int UNEXPECTED_RESPONSE = 4;

    private ExitCodes() {}
}
