package cauril.webhooks.cli.option;

import static java.nio.charset.StandardCharsets.UTF_8;

import cauril.webhooks.cli.output.CommandException;
import cauril.webhooks.cli.output.ConnectionErrors;
import cauril.webhooks.cli.output.ExitCodes;
import cauril.webhooks.internal.config.Names;
import cauril.webhooks.internal.config.SecretParser;
import cauril.webhooks.internal.text.LogSanitizer;
import jakarta.json.Json;
import jakarta.json.JsonException;
import jakarta.json.JsonObject;
import jakarta.json.JsonReader;
import java.io.IOException;
import java.io.StringReader;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/// The client of a receiver's JSON API, with the options that configure it.
public final class ApiClient {
    private static final String PASSWORD_VARIABLE = "CAURIL_WEBHOOK_ADMIN_PASSWORD";
    private static final Set<String> LOOPBACK_HOSTS = Set.of("127.0.0.1", "localhost", "[::1]");

    @Spec(Spec.Target.MIXEE)
    CommandSpec commandSpec;

    @Option(
            names = "--url",
            paramLabel = "URL",
            defaultValue = "http://127.0.0.1:8080",
            description = "The URL of the application or of its console. Default: ${DEFAULT-VALUE}.")
    URI url;

    @Option(
            names = "--password-file",
            paramLabel = "FILE",
            description = "A file with the admin password. Default: the variable " + PASSWORD_VARIABLE
                    + ", or else ./data/admin-password.")
    @Nullable
    Path passwordFile;

    @Option(
            names = "--user",
            paramLabel = "NAME",
            defaultValue = "${sys:user.name}",
            description = "The user name for authentication. Default: your operating system user name.")
    String userName;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            defaultValue = "5m",
            description = "The timeout of each request. Default: ${DEFAULT-VALUE}.")
    Duration timeout;

    public JsonObject sendGet(String path, Map<String, Object> parameters) throws IOException, InterruptedException {
        return sendRequest(createRequest(path, parameters));
    }

    public JsonObject sendPost(String path, Map<String, Object> parameters) throws IOException, InterruptedException {
        return sendRequest(createRequest(path, parameters)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.noBody()));
    }

    public JsonObject sendCsv(String path, Map<String, Object> parameters, String csv)
            throws IOException, InterruptedException {
        return sendRequest(createRequest(path, parameters)
                .header("Content-Type", "text/csv")
                .POST(HttpRequest.BodyPublishers.ofString(csv)));
    }

    public static String formatGroupPath(String group, String action) {
        if (!Names.isValid(group)) {
            throw new CommandException("The group name is invalid. A name has " + Names.FORMAT + ".");
        }
        return "groups/" + group + "/" + action;
    }

    private HttpRequest.Builder createRequest(String path, Map<String, Object> parameters) throws IOException {
        String contextPath = url.getRawPath().replaceFirst("(/webhooks/cauril|/cauril/(console|api)(/.*)?)?/?$", "");
        String query = parameters.entrySet().stream()
                .map(parameter -> parameter.getKey() + "="
                        + URLEncoder.encode(parameter.getValue().toString(), UTF_8))
                .collect(Collectors.joining("&", parameters.isEmpty() ? "" : "?", ""));
        return HttpRequest.newBuilder(url.resolve(contextPath + "/cauril/api/" + path + query))
                .timeout(timeout)
                .header("Authorization", "Basic " + encodeCredentials());
    }

    private String encodeCredentials() throws IOException {
        if (userName.contains(":")) {
            throw new CommandException("--user must not contain a colon. Specify the password in " + PASSWORD_VARIABLE
                    + " or with --password-file.");
        }
        String credentials = userName + ":" + readPassword();
        return Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8));
    }

    private String readPassword() throws IOException {
        ProcessContext process = ProcessContext.of(commandSpec);
        if (passwordFile != null) {
            return readPasswordFile(process.workingDirectory().resolve(passwordFile));
        }
        Optional<String> variable = process.findSecretVariable(PASSWORD_VARIABLE, SecretParser::parsePassword);
        Path demoPasswordFile = process.workingDirectory().resolve("data/admin-password");
        // The password of the demo must not be sent to other hosts.
        if (variable.isEmpty() && LOOPBACK_HOSTS.contains(url.getHost()) && Files.exists(demoPasswordFile)) {
            return readPasswordFile(demoPasswordFile);
        }
        return variable.orElseThrow(() ->
                new CommandException("No admin password. Set " + PASSWORD_VARIABLE + ", or use --password-file."));
    }

    private static String readPasswordFile(Path file) throws IOException {
        try {
            return SecretParser.readPasswordFile(file);
        } catch (IllegalArgumentException e) {
            throw new CommandException("The password file " + file + " " + e.getMessage() + ".");
        }
    }

    private JsonObject sendRequest(HttpRequest.Builder request) throws InterruptedException {
        HttpResponse<String> response;
        try (HttpClient client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            response = client.send(request.build(), HttpResponse.BodyHandlers.ofString(UTF_8));
        } catch (IOException e) {
            throw new CommandException(
                    ExitCodes.NO_RESPONSE,
                    ConnectionErrors.describeError(e) + ". Check that the receiver is running at " + url + ".");
        }
        Optional<JsonObject> json = parseJsonObject(response.body());
        if (response.statusCode() == 200) {
            return json.orElseThrow(() -> new CommandException(
                    ExitCodes.UNEXPECTED_RESPONSE,
                    "The response is not from cauril-webhooks. Check whether a login page intercepts /cauril/api."));
        }
        String message = json.map(error -> error.getString("message", "").replace("force=true", "--force"))
                .map(LogSanitizer::sanitize)
                .orElseGet(() -> describeNonJsonResponse(response));
        throw new CommandException(ExitCodes.FAILED, response.statusCode() + " " + message);
    }

    private String describeNonJsonResponse(HttpResponse<String> response) {
        return switch (response.statusCode()) {
            case 401 -> "The password does not match the receiver's cauril.webhook.admin.password.";
            case 404 ->
                "No API at " + url + ". Check the context path, and that cauril.webhook.admin.password is set there.";
            default -> LogSanitizer.sanitize(response.body().strip());
        };
    }

    private static Optional<JsonObject> parseJsonObject(String text) {
        try (JsonReader reader = Json.createReader(new StringReader(text))) {
            return Optional.of(reader.readObject());
        } catch (JsonException _) {
            return Optional.empty();
        }
    }
}
