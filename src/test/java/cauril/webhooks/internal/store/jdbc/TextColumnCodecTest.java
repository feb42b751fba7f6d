package cauril.webhooks.internal.store.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;

class TextColumnCodecTest {
    @Property(seed = "1")
    void encodedTextIsStorableAndDecodesToOriginal(
            @ForAll @Chars({'\\', '0', '_', ' ', '\0', '\ud83e', '\uddfe', '\ue83e', 'a'}) String text) {
        String encoded = TextColumnCodec.encode(text);

        assertThat(encoded).doesNotContain("\0").doesNotEndWith(" ").hasSizeLessThanOrEqualTo(2 * text.length());
        assertThat(TextColumnCodec.decode(new String(encoded.getBytes(UTF_8), UTF_8)))
                .isEqualTo(text);
    }
}
