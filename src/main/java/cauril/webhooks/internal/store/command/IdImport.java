package cauril.webhooks.internal.store.command;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.ImportResult;
import cauril.webhooks.inbox.InboxException;
import cauril.webhooks.inbox.InboxException.Reason;
import cauril.webhooks.internal.routing.Group;
import cauril.webhooks.internal.store.jdbc.SqlSession;
import cauril.webhooks.internal.store.jdbc.TextColumnCodec;
import cauril.webhooks.internal.store.model.Operator;
import cauril.webhooks.internal.store.search.EventLoader;
import cauril.webhooks.internal.store.search.RelatedIds;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/// One import of the ids that another receiver has processed into `cauril_imported`, in bounded memory.
///
/// The caller alternates [#readBatch] and [#storeBatch], so that no connection is held while the input is slow.
public final class IdImport {
    private static final int BATCH_SIZE = 5_000;

    private final String account;
    private final Operator operator;
    private final Iterator<String> ids;

    /// The encoded ids of the current batch. Inserts in the order of the index touch fewer pages.
    private final Set<String> batch = new TreeSet<>();

    private long readCount;
    private long importedCount;
    private long actionNumber;
    private boolean endOfInput;
    private @Nullable InboxException invalidId;

    public IdImport(String account, Operator operator, Iterator<String> ids) {
        this.account = account;
        this.operator = operator;
        this.ids = ids;
    }

    /// Reads the next ids. Returns false if the import is finished.
    ///
    /// @throws InboxException at an invalid id, after the ids before it have been stored
    public boolean readBatch() {
        if (invalidId != null) {
            throw invalidId;
        }
        if (endOfInput) {
            return false;
        }
        batch.clear();
        while (batch.size() < BATCH_SIZE) {
            if (!ids.hasNext()) {
                endOfInput = true;
                break;
            }
            String id = ids.next();
            if (id == null || !RelatedIds.isValidId(id)) {
                invalidId = new InboxException(
                        Reason.INVALID_ID, Long.toString(readCount + 1), "does not have 1 to 255 characters");
                break;
            }
            batch.add(TextColumnCodec.encode(id));
            readCount++;
        }
        return true;
    }

    /// Stores the ids that [#readBatch] has read, in one transaction.
    public void storeBatch(SqlSession session) throws SQLException {
        importedCount += AdminLock.callWithLock(session, _ -> {
            if (actionNumber == 0) {
                actionNumber = ActionLog.startEntry(
                        session, new ActionLog.Entry(operator, Action.Kind.IMPORT, account, Group.NO_ID), 0);
            }
            int insertedCount = 0;
            for (List<String> encodedIds : EventLoader.splitIntoBatches(batch)) {
                insertedCount += insertNewIds(session, encodedIds);
            }
            ActionLog.incrementEventCount(session, actionNumber, insertedCount);
            if (endOfInput) {
                ActionLog.finishEntry(session, actionNumber);
            }
            return insertedCount;
        });
    }

    public ImportResult getResult() {
        return new ImportResult(importedCount, readCount - importedCount);
    }

    private int insertNewIds(SqlSession session, List<String> encodedIds) throws SQLException {
        Set<String> knownIds = new HashSet<>();
        for (String table : List.of("cauril_imported", "cauril_event")) {
            knownIds.addAll(session.queryRows(
                    "SELECT id FROM " + table + " WHERE id IN (?...) AND account = ?",
                    SqlSession.STRING_COLUMN,
                    encodedIds,
                    account));
        }
        List<@Nullable Object[]> rows = encodedIds.stream()
                .filter(id -> !knownIds.contains(id))
                .map(id -> SqlSession.toParameters(id, account))
                .toList();
        RowInserter.insertRows(session, "cauril_imported (id, account)", rows);
        return rows.size();
    }
}
