package cauril.webhooks.internal.store.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RelatedIdsTest {
    @Test
    void extractsOnlyStringsOfIdKeysInObjectAndMetadata() {
        Set<String> ids = extractIds("""
                {"account_id": "no", "metadata": {"a_id": "no"}, "data": {"b_id": "no", "object": {
                  "id": "no", "paid": "no", "payment_id": "a", "number_id": 1, "empty_id": "", "long_id": "%s",
                  "items": [{"c_id": "no"}], "payer": {"d_id": "no", "metadata": {"e_id": "no"}},
                  "metadata": {"orderId": "b", "metadata": {"f_id": "no"}, "same_id": "a"}, "customerId": "c"}}}""".formatted("x".repeat(RelatedIds.MAX_ID_LENGTH + 1)));

        assertThat(ids).containsExactly("a", "b", "c");
    }

    @Test
    void keepsTheFirstIdsUpToTheLimit() {
        String members = IntStream.range(0, 100)
                .mapToObj(i -> "\"k" + i + "_id\": \"" + i + "\"")
                .collect(Collectors.joining(","));

        assertThat(extractIds("{\"data\": {\"object\": {\"metadata\": {" + members + "}, \"last_id\": \"x\"}}}"))
                .containsExactlyElementsOf(IntStream.range(0, RelatedIds.MAX_IDS_PER_EVENT)
                        .mapToObj(Integer::toString)
                        .toList());
    }

    /// The hash is stored. The expected value is from Python's `uuid.UUID(bytes=md5(b"pay_1").digest(),
    /// version=3)`.
    @Test
    void hashIsStable() {
        assertThat(RelatedIds.computeHash("pay_1")).isEqualTo(1746708159661330829L);
    }

    private static Set<String> extractIds(String body) {
        return RelatedIds.extractIds(body.getBytes(UTF_8));
    }
}
