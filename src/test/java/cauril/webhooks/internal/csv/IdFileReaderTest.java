package cauril.webhooks.internal.csv;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class IdFileReaderTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "evt_1\nevt_2",
                "evt_1\r\n\r\n  evt_2 \r\n",
                "evt_1\revt_2\r",
                "\"Event ID\"\n\"evt_1\"\n\"evt_2\"\n",
                " event_id \n----------\n evt_1\n evt_2\n(2 rows)\n",
                "+----+\n| id |\n+----+\n| evt_1 |\n| evt_2 |\n+----+\n",
                "id,event_id,body\n1,evt_1,\"{\"\"a\"\":1;\n2}\"\n2,evt_2,\n",
                "\"n\",\"id\"\n\"1\",\"evt_1\"\n\"2\",\"evt_2\"",
                "evt_1;1,5\nevt_2;2,5\n;\n",
                "sep=;\nProcessed events\n\nID del evento;Monto\nevt_1;1\nevt_2;2\n",
                "7\tevt_1\n8\tevt_2\n"
            })
    void detectsSeparatorHeaderAndColumn(String text) throws IOException {
        assertThat(readIds(text.getBytes(UTF_8), null)).containsExactly("evt_1", "evt_2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void decodesByByteOrderMark(String charset) throws IOException {
        assertThat(readIds("\uFEFFaño_1\r\nevt_2".getBytes(Charset.forName(charset)), null))
                .containsExactly("año_1", "evt_2");
    }

    @Test
    void readsIdsWithoutPrefixByHeaderOrColumnNumber() throws IOException {
        assertThat(readIds("id,event_id\n1,a1\n2,a2".getBytes(UTF_8), null)).containsExactly("a1", "a2");
        assertThat(readIds("n,Ref\n1,a1\n2,a2".getBytes(UTF_8), "ref")).containsExactly("a1", "a2");
        assertThat(readIds("1,a1\n2,a2".getBytes(UTF_8), "2")).containsExactly("a1", "a2");
    }

    @Test
    void readsEveryIdBeyondSample() throws IOException {
        List<String> ids = IntStream.range(0, 120_000).mapToObj(n -> "evt_" + n).toList();

        assertThat(readIds(String.join("\n", ids).getBytes(UTF_8), null)).isEqualTo(ids);
    }

    static Stream<Arguments> listInvalidFiles() {
        return Stream.of(
                arguments(" \n", null, "is empty"),
                arguments("1,a1\n2,a2", null, "Specify column"),
                arguments("id,parent\nevt_1,evt_0", null, "Specify column"),
                arguments("id\nevt_1", "ref", "No column has the header \"ref\""),
                arguments("evt_1", "2", "Line 1: \"\" is not an event id"),
                arguments("name,id\na,evt_1\nb,c\n", null, "Line 3: \"c\" does not start with evt_"),
                arguments("evt_1\nNULL", null, "Line 2"),
                arguments("1.23457E+15", null, "Line 1"),
                arguments("evt_1\n" + "x".repeat(256), null, "Line 2"),
                arguments("evt_1,\"open\nevt_2,x\n", null, "Check its quotes"),
                arguments(new String("evt_1".getBytes(UTF_16LE), UTF_8), null, "Save the file as UTF-8"));
    }

    @ParameterizedTest
    @MethodSource("listInvalidFiles")
    void rejectsAmbiguousOrMalformedFile(String text, String column, String expectedMessage) {
        assertThatThrownBy(() -> readIds(text.getBytes(UTF_8), column))
                .isInstanceOf(IdFileException.class)
                .hasMessageContaining(expectedMessage);
    }

    private static List<String> readIds(byte[] file, String column) throws IOException {
        return IdFileReader.readIds(new ByteArrayInputStream(file), column).toList();
    }
}
