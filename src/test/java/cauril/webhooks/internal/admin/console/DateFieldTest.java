package cauril.webhooks.internal.admin.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cauril.webhooks.internal.admin.http.HttpStatusException;
import cauril.webhooks.internal.admin.http.Messages;
import cauril.webhooks.internal.admin.http.QueryParameters;
import java.time.Instant;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DateFieldTest {
    private static final LocalDate TODAY = LocalDate.parse("2027-03-01");

    @ParameterizedTest
    @CsvSource({
        "since, 2027-01-31,      , 2027-01-31T00:00:00Z",
        "until, 2027-01-31,      , 2027-02-01T00:00:00Z",
        "until, 2027-01-31, 08:30, 2027-01-31T08:30:00Z",
        "since,           , 08:30, 2027-03-01T08:30:00Z"
    })
    void inputsAreMergedAndShownAgainWithSameMeaning(String name, String date, String time, String expected) {
        assertThat(mergeInputs(name, date, time)).isEqualTo(expected);

        DateField field = DateField.create(Messages.ENGLISH, name, Instant.parse(expected));

        assertThat(mergeInputs(name, field.date(), field.time())).isEqualTo(expected);
    }

    @Test
    void invalidDateIsRejected() {
        assertThatThrownBy(() -> mergeInputs("since", "2027-02-30", null))
                .isInstanceOf(HttpStatusException.class)
                .hasMessage("bad_time");
    }

    private static String mergeInputs(String name, Object date, Object time) {
        QueryParameters inputs = QueryParameters.of(name + "_date", date).with(name + "_time", time);
        return DateField.mergeInputs(inputs, name, TODAY).getRequired(name);
    }
}
