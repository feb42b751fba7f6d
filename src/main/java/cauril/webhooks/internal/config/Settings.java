package cauril.webhooks.internal.config;

import cauril.webhooks.internal.text.LogSanitizer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;
import org.jspecify.annotations.Nullable;

/// Every `cauril.webhook.*` setting, with its default and its limits.
public record Settings(
        String datasource,
        SchemaPolicy schema,
        Accounts accounts,
        DefaultGroup defaultGroup,
        Endpoint endpoint,
        Dispatch dispatch,
        Admin admin,
        boolean readinessRequiresDatabase) {

    /// The path prefix of the console, the API, the health check and the metrics.
    public static final String ADMIN_PATH = "/cauril";

    private static final Logger LOG = Logger.getLogger(Settings.class.getName());
    private static final int MAX_BODY_BYTES = 64 << 20;
    private static final int MAX_WORKERS = 1024;
    private static final int DEFAULT_NON_TRANSACTIONAL_WORKERS = 32;
    private static final List<Duration> DEFAULT_RETRY_DELAYS = Stream.of(
                    "1s,5s,30s,2m,10m,30m,1h,3h,6h,12h,24h,24h".split(","))
            .map(text -> UnitParser.parseDuration(text).orElseThrow())
            .toList();

    /// The group of the observers that name none.
    ///
    /// @param explicit whether `default-group` is set, even if to `default`
    public record DefaultGroup(String name, boolean explicit) {}

    public record Endpoint(Duration tolerance, int maxBodyBytes) {}

    /// The settings for running observers.
    ///
    /// @param groupOverrides the `groups.NAME.*` settings, by group name
    public record Dispatch(
            int workerCount,
            @Nullable String executorName,
            List<Duration> retryDelays,
            Duration timeout,
            Map<String, GroupOverrides> groupOverrides) {
        /// Returns the effective settings of the group `name`. Transactional groups share [#workerCount()], so it
        /// limits each of them. If it is 0, the node runs no group.
        public GroupSettings getGroupSettings(String name, boolean transactional) {
            GroupOverrides overrides = groupOverrides.getOrDefault(name, GroupOverrides.NONE);
            int groupWorkerCount = Objects.requireNonNullElse(
                    overrides.workerCount(), transactional ? workerCount : DEFAULT_NON_TRANSACTIONAL_WORKERS);
            return new GroupSettings(
                    transactional || workerCount == 0 ? Math.min(groupWorkerCount, workerCount) : groupWorkerCount,
                    Objects.requireNonNullElse(overrides.retryDelays(), retryDelays),
                    Objects.requireNonNullElse(overrides.timeout(), timeout));
        }
    }

    /// The settings of one group. A null component is not set.
    public record GroupOverrides(
            @Nullable Integer workerCount,
            @Nullable List<Duration> retryDelays,
            @Nullable Duration timeout) {
        static final GroupOverrides NONE = new GroupOverrides(null, null, null);
    }

    /// The effective settings of one group.
    ///
    /// @param workerCount the group's concurrency limit on this node
    public record GroupSettings(int workerCount, List<Duration> retryDelays, Duration timeout) {}

    public record Admin(
            @Nullable String password,
            @Nullable String role,
            @Nullable String readOnlyPassword,
            @Nullable String readOnlyRole,
            @Nullable String metricsToken,
            @Nullable Duration keepBodies) {
        /// Omits the passwords and `metricsToken`.
        @Override
        public String toString() {
            return "Admin[role=" + role + ", readOnlyRole=" + readOnlyRole + ", keepBodies=" + keepBodies + "]";
        }
    }

    /// Reads all settings from `config`.
    ///
    /// @throws ConfigurationException with one message that names every invalid setting
    public static Settings from(Config config) {
        SettingsReader reader = new SettingsReader(config);
        Accounts accounts = new AccountsReader(reader, System::nanoTime).readAccounts();
        Settings settings = new Settings(
                reader.readRequiredString(
                        "datasource", "Set it to the JNDI name of the JTA datasource that your entities use."),
                reader.readEnum("schema", SchemaPolicy.MIGRATE),
                accounts,
                readDefaultGroup(reader),
                new Endpoint(
                        reader.readDuration("tolerance").orElse(Duration.ofMinutes(5)),
                        reader.readByteCount("max-body-bytes", 1 << 20, MAX_BODY_BYTES)),
                new Dispatch(
                        reader.readInt("workers", 0, MAX_WORKERS).orElse(8),
                        reader.readString("executor").orElse(null),
                        reader.readDurations("retry-delays").orElse(DEFAULT_RETRY_DELAYS),
                        reader.readDuration("timeout").orElse(Duration.ofMinutes(5)),
                        readGroupOverrides(reader)),
                readAdmin(reader),
                reader.readBoolean("readiness.require-database", true));
        // Only a warning, because Kubernetes defines such variables for a service named cauril-webhooks.
        reader.findUnknownNames()
                .forEach(name -> LOG.warning(LogSanitizer.sanitize(name) + " is not a setting, and is ignored."));
        reader.throwIfInvalid();
        return settings;
    }

    private static DefaultGroup readDefaultGroup(SettingsReader reader) {
        Optional<String> name = reader.readString("default-group");
        name.filter(value -> !Names.isValid(value))
                .ifPresent(value ->
                        reader.addError("default-group", "is '" + value + "'. A name has " + Names.FORMAT + "."));
        return new DefaultGroup(name.orElse("default"), name.isPresent());
    }

    private static Map<String, GroupOverrides> readGroupOverrides(SettingsReader reader) {
        Map<String, GroupOverrides> overridesByName = new TreeMap<>();
        for (String name : reader.findSectionNames("groups", "workers", "retry-delays", "timeout")) {
            String prefix = "groups." + name + ".";
            var overrides = new GroupOverrides(
                    reader.readInt(prefix + "workers", 1, MAX_WORKERS).orElse(null),
                    reader.readDurations(prefix + "retry-delays").orElse(null),
                    reader.readDuration(prefix + "timeout").orElse(null));
            if (!overrides.equals(GroupOverrides.NONE)) {
                overridesByName.put(name, overrides);
            }
        }
        return overridesByName;
    }

    private static Admin readAdmin(SettingsReader reader) {
        var admin = new Admin(
                reader.readSecret("admin.password", SecretParser::parsePassword).orElse(null),
                reader.readString("admin.role").orElse(null),
                reader.readSecret("admin.read-only-password", SecretParser::parsePassword)
                        .orElse(null),
                reader.readString("admin.read-only-role").orElse(null),
                reader.readSecret("metrics.token", SecretParser::parsePassword).orElse(null),
                readKeepBodies(reader));
        requireDistinct(reader, "password", admin.readOnlyPassword(), admin.password());
        requireDistinct(reader, "role", admin.readOnlyRole(), admin.role());
        return admin;
    }

    private static void requireDistinct(
            SettingsReader reader, String key, @Nullable String readOnlyValue, @Nullable String adminValue) {
        if (readOnlyValue != null && readOnlyValue.equals(adminValue)) {
            reader.addError(
                    "admin.read-only-" + key,
                    "equals cauril.webhook.admin." + key + ", so it would grant write access. Use another value.");
        }
    }

    private static @Nullable Duration readKeepBodies(SettingsReader reader) {
        // If 3M were meant as months, reading it as minutes would delete the bodies irreversibly.
        reader.readString("keep-bodies")
                .filter(value -> value.matches("\\d+ *M"))
                .ifPresent(value -> reader.addError(
                        "keep-bodies",
                        "is '" + value
                                + "', which could mean minutes or months. Use 3m for 3 minutes, or 90d for 3 months."));
        return reader.readDuration("keep-bodies").orElse(null);
    }
}
