package cauril.webhooks.internal.admin;

import static org.assertj.core.api.Assertions.assertThat;

import cauril.webhooks.fixture.Unchecked;
import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.dialect.Dialects;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/// Validates requests and responses against `docs/openapi.yaml`.
final class OpenApiDescription {
    private static final String LOCATION = "https://example.invalid/openapi.yaml";
    private static final String TEXT = Unchecked.get(() -> Files.readString(Path.of("docs/openapi.yaml")));
    private static final JsonNode DOCUMENT = new YAMLMapper().readTree(TEXT);
    private static final SchemaRegistry SCHEMAS =
            SchemaRegistry.withDialect(Dialects.getOpenApi31(), builder -> builder.schemas(Map.of(LOCATION, TEXT)));

    private OpenApiDescription() {}

    static Collection<String> getPaths() {
        return DOCUMENT.get("paths").propertyNames();
    }

    /// Returns the names of the query parameters of the operation at `path`.
    static List<String> getQueryParameters(String path) {
        return DOCUMENT.at(getOperationPointer(path) + "/parameters")
                .valueStream()
                .map(parameter -> DOCUMENT.at(parameter.get("$ref").asString().substring(1)))
                .filter(parameter -> parameter.get("in").asString().equals("query"))
                .map(parameter -> parameter.get("name").asString())
                .toList();
    }

    /// Returns `get` or `post`. Each path has one operation.
    static String getMethod(String path) {
        return DOCUMENT.get("paths").get(path).has("get") ? "get" : "post";
    }

    /// Returns the described path that the request of `response` matches.
    static Optional<String> findPath(HttpResponse<String> response) {
        return getPaths().stream()
                .filter(path ->
                        response.uri().getRawPath().matches(".*/cauril/api" + path.replaceAll("\\{\\w+}", "[^/]+")))
                .findFirst();
    }

    /// Asserts that a JSON response of a described path matches its schema, which allows no undescribed key.
    static void assertDescribed(HttpResponse<String> response) {
        findPath(response)
                .filter(_ ->
                        response.headers().firstValue("Content-Type").orElse("").startsWith("application/json"))
                .ifPresent(path -> {
                    String status = response.statusCode() == 200 ? "200" : "default";
                    String responseReference = DOCUMENT.at(getOperationPointer(path) + "/responses/" + status + "/$ref")
                            .asString();
                    SchemaLocation schema =
                            SchemaLocation.of(LOCATION + responseReference + "/content/application~1json/schema");
                    assertThat(SCHEMAS.getSchema(schema).validate(response.body(), InputFormat.JSON))
                            .as("%s: %s", response.uri(), response.body())
                            .isEmpty();
                });
    }

    private static String getOperationPointer(String path) {
        return "/paths/" + path.replace("/", "~1") + "/" + getMethod(path);
    }
}
