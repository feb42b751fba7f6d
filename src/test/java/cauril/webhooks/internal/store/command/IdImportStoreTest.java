package cauril.webhooks.internal.store.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.ImportResult;
import cauril.webhooks.internal.store.AdminStoreTestBase;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IdImportStoreTest extends AdminStoreTestBase {
    @Test
    void importsEachIdOncePerAccountAndResumesAfterInvalidId() {
        insertEvents("default=done");
        List<String> ids =
                IntStream.rangeClosed(1, 5100).mapToObj(i -> "evt_" + i).toList();

        assertThatThrownBy(() -> importIds("default", Stream.of("evt_2", "evt_2 ", "x".repeat(256), "evt_3")))
                .hasMessageStartingWith("Id number 3 ");
        assertThat(getLastAction())
                .extracting(Action::eventCount, Action::finished)
                .containsExactly(2L, false);

        assertThat(importIds("default", Stream.concat(ids.stream(), Stream.of("evt_9"))))
                .isEqualTo(new ImportResult(5098, 3));
        assertThat(getLastAction())
                .extracting(Action::kind, Action::target, Action::eventCount, Action::finished)
                .containsExactly(Action.Kind.IMPORT, "default", 5098L, true);
        assertThat(importIds("mx", Stream.of("evt_1", "evt_2", "evt_2"))).isEqualTo(new ImportResult(2, 1));
        assertThat(testDatabase.queryLong("SELECT count(*) FROM cauril_imported"))
                .isEqualTo(5102);
        assertThat(countEvents(ALL)).isEqualTo(1);
    }

    private ImportResult importIds(String account, Stream<String> ids) {
        IdImport idImport = new IdImport(account, OPERATOR, ids.iterator());
        while (idImport.readBatch()) {
            runWithSession(idImport::storeBatch);
        }
        return idImport.getResult();
    }
}
