package cauril.webhooks.internal.admin.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cauril.webhooks.inbox.EventQuery;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueryParametersTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "2027-01-15T00:00:00Z",
                "2027-01-15",
                "2027-01-15T00:00",
                "2027-01-15%2000:00:00",
                "2027-01-14T21:00:00-03:00",
                "2027-01-15T02:00:00+02:00",
                "2027-01-15T02:00:00%2B02:00",
                "%201799971200%20",
                "1799971200000"
            })
    void parsesEveryTimeFormatToSameInstant(String value) {
        assertThat(QueryParameters.parse("since=" + value).toEventQuery().since())
                .isEqualTo("2027-01-15T00:00:00Z");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "since=15/01/2027",
                "until=2027-02-30",
                "since=%2B999999999-01-01",
                "state=failed",
                "failing=1",
                "cursor=x"
            })
    void errorNamesParameterWithInvalidValue(String queryString) {
        assertThatThrownBy(() -> QueryParameters.parse(queryString).toEventQuery())
                .isInstanceOfSatisfying(
                        HttpStatusException.class,
                        error -> assertThat(error.formatMessage(Messages.ENGLISH))
                                .startsWith(queryString.split("=", -1)[0] + " is"));
    }

    @Test
    void everyFilterIsConvertedAndFormattedUnderItsOwnName() {
        String filters = "state=dead&failing=false&cause=a+b&type=t&object=o+&related=r%26&account=mx&group=g"
                + "&observed=true&conflicts=false&since=2027-01-15T00%3A00%3A00Z&until=2027-01-16T00%3A00%3A00Z";

        EventQuery query = QueryParameters.parse(filters + "&cursor=7").toEventQuery();

        assertThat(query).hasToString(filters);
        assertThat(query.cursor()).isEqualTo(7);
    }

    @Test
    void emptyValueIsAbsent() {
        assertThat(QueryParameters.parse("state=&failing=&cause=&type=&object=&since=&until=&cursor=")
                        .toEventQuery())
                .isEqualTo(EventQuery.all());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id", "state", "failing", "cause", "type", "object", "since", "until", "cursor", "dry-run", "force"
            })
    void emptyValueInPostIsRejected(String name) {
        assertThatThrownBy(() -> QueryParameters.parseRejectingEmptyValues("limit=1&" + name + "="))
                .isInstanceOfSatisfying(
                        HttpStatusException.class,
                        error -> assertThat(error.formatMessage(Messages.ENGLISH))
                                .startsWith(name + " is empty"));
    }

    @Test
    void postAcceptsFlagWithoutValueAndIdThatIsWhitespace() {
        assertThat(QueryParameters.parseRejectingEmptyValues("dry-run&&id=%20&"))
                .hasToString("dry-run=true&id=+");
    }

    @Test
    void flagWithoutValueIsTrue() {
        assertThat(QueryParameters.parse("dry-run").findBoolean("dry-run")).contains(true);
    }

    @Test
    void encodingAndParsingPreserveSpecialCharacters() {
        String id = "año &id=+%41#?/\0 ";

        assertThat(QueryParameters.parse(QueryParameters.of("id", id).toString())
                        .getRequired("id"))
                .isEqualTo(id);
    }
}
