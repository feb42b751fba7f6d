package cauril.webhooks.cli;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_32LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import cauril.webhooks.cli.output.ExitCodes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SendCommandTest extends CommandTestBase {
    @Test
    void fileIsSentUnchanged() throws IOException {
        String body = "\uFEFF{\r\n  \"id\": \"Año\",\r\n  \"type\": \"t\"\r\n}\r\n";

        assertThat(runAgainstReceiver("send", writeFile("event.json", body)).exitCode())
                .isZero();
        assertThat(getReceivedBodies()).containsExactly(body);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void eachLineIsAnEventAndARejectionDoesNotStopTheOthers(String lineTerminator) throws IOException {
        String lines = String.join(
                lineTerminator,
                "\uFEFF" + createEventJson("à"),
                " ",
                "{oops",
                createEventJson("2"),
                createEventJson("2"));

        CommandResult result = runAgainstReceiver("send", writeFile("events.JSONL", lines));

        assertThat(getReceivedBodies())
                .containsExactly(createEventJson("à"), "{oops", createEventJson("2"), createEventJson("2"));
        assertThat(result.exitCode()).isEqualTo(ExitCodes.FAILED);
        assertThat(result.out()).contains("events.JSONL:3: 400", "4 sent, 2 accepted, 1 failed, 1 duplicate");
    }

    @Test
    void directoryIsSentInNameOrderAndIgnoredEntriesAreCounted() throws IOException {
        writeFile("b.ndjson", createEventJson("2") + "\n" + createEventJson("3") + "\n");
        writeFile("a.json", createEventJson("1"));
        writeFile("._a.json", "invalid");
        writeFile("notes.txt", "invalid");

        CommandResult result = runAgainstReceiver("send", directory.toString());

        assertThat(getReceivedBodies())
                .containsExactly(createEventJson("1"), createEventJson("2"), createEventJson("3"));
        assertThat(result.exitCode()).isZero();
        assertThat(result.err()).contains("Ignored in", ": 2 ");
    }

    @Test
    void jsonLinesWithoutExtensionRequireLinesOption() {
        standardInput = createEventJson("1") + "\n" + createEventJson("2") + "\n";

        assertThat(runAgainstReceiver("send", "-").err()).contains("use --lines");
        assertThat(runAgainstReceiver("send", "-", "--lines").out()).contains("2 sent, 2 accepted");
    }

    @Test
    void arrayOfEventsPrintsConversionHint() {
        standardInput = "[" + createEventJson("1") + "]";

        assertThat(runAgainstReceiver("send", "-").err()).contains("To send an array");
    }

    @Test
    void stopsAtFirstRequestWithoutResponseAndPrintsItsLocation() throws IOException {
        receiver.setHandler(request -> {
            if (request.parseEnvelope().id().equals("1")) {
                request.sendResponse(200, "accepted");
            }
        });

        CommandResult result = runAgainstReceiver(
                "send",
                writeFile(
                        "e.jsonl",
                        String.join("\n", createEventJson("1"), createEventJson("2"), createEventJson("3"))));

        assertThat(result.exitCode()).isEqualTo(ExitCodes.NO_RESPONSE);
        assertThat(result.err()).contains("e.jsonl:2");
        assertThat(getReceivedBodies()).doesNotContain(createEventJson("3"));
    }

    @Test
    void missingOrEmptyFileSendsNothing() throws IOException {
        assertThat(runAgainstReceiver("send", writeFile("a.json", createEventJson("1")), "absent.json")
                        .err())
                .contains("No such file");
        assertThat(runAgainstReceiver("send", writeFile("empty.jsonl", "\n")).exitCode())
                .isEqualTo(ExitCodes.USAGE);
        assertThat(getReceivedBodies()).isEmpty();
    }

    static Stream<Arguments> listInvalidFiles() {
        String events = createEventJson("1") + "\r\n" + createEventJson("2") + "\r\n";
        return Stream.of(
                arguments(("\uFEFF" + events).getBytes(UTF_16LE), "UTF-16"),
                arguments(("\uFEFF" + events).getBytes(UTF_16BE), "UTF-16"),
                arguments(("\n" + events).getBytes(UTF_16LE), "UTF-16"),
                arguments(events.getBytes(UTF_16BE), "UTF-16"),
                arguments(("\uFEFF" + events).getBytes(UTF_32LE), "UTF-32"),
                arguments(("[\n" + createEventJson("1") + "\n]").getBytes(UTF_8), "is a JSON array"),
                arguments(new byte[0], "is empty"),
                arguments("\uFEFF \r\n\r\n".getBytes(UTF_8), "is empty"),
                arguments(("# captured in January\n" + events).getBytes(UTF_8), "starts with a comment"),
                arguments(("\uFEFF\r\n  // captured\r\n" + events).getBytes(UTF_8), "starts with a comment"),
                arguments(("/* captured */" + events).getBytes(UTF_8), "starts with a comment"));
    }

    @ParameterizedTest
    @MethodSource("listInvalidFiles")
    void invalidFileIsOneErrorAndNoFileIsSent(byte[] content, String expectedCause) throws IOException {
        String validFile = writeFile("valid.json", createEventJson("0"));

        for (String name : List.of("invalid.json", "invalid.jsonl")) {
            Path invalidFile = Files.write(directory.resolve(name), content);
            CommandResult result = runAgainstReceiver("send", validFile, invalidFile.toString());

            assertThat(result.exitCode()).isEqualTo(ExitCodes.USAGE);
            assertThat(result.out()).isEmpty();
            assertThat(result.err().lines()).singleElement().asString().contains(name, expectedCause);
        }
        assertThat(getReceivedBodies()).isEmpty();
    }

    @Test
    void invalidStandardInputIsOneErrorAndNoFileIsSent() throws IOException {
        String validFile = writeFile("valid.json", createEventJson("0"));

        assertThat(runAgainstReceiver("send", validFile, "-").err()).contains("is empty");
        standardInput = "# captured\n" + createEventJson("1");
        assertThat(runAgainstReceiver("send", validFile, "-", "--lines").err()).contains("starts with a comment");
        assertThat(getReceivedBodies()).isEmpty();
    }

    @Test
    void arrayHintIsPrintedOnlyForAnArray() {
        standardInput = "id,type\n1,t\n";

        CommandResult result = runAgainstReceiver("send", "-");

        assertThat(result.out()).contains("not a JSON object");
        assertThat(result.err()).doesNotContain("array");
    }

    private static String createEventJson(String id) {
        return "{\"id\":\"" + id + "\",\"type\":\"t\"}";
    }
}
