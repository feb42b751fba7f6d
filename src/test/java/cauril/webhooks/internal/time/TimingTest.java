package cauril.webhooks.internal.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimingTest {
    @Test
    void scaleFactorDefaultsToOne() {
        assertThat(Timing.parseScaleFactor(null)).isEqualTo(1);
        assertThat(Timing.parseScaleFactor("0.4")).isEqualTo(0.4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "-1", "NaN", "Infinity", "fast"})
    void rejectsScaleFactorThatIsNotAPositiveNumber(String value) {
        assertThatIllegalArgumentException().isThrownBy(() -> Timing.parseScaleFactor(value));
    }
}
