package cauril.webhooks.internal.admin.console;

import cauril.webhooks.internal.admin.http.QueryParameters;
import org.jspecify.annotations.Nullable;

/// The links below a list that is sorted newest first.
record Pagination(
        String newestUrl,
        @Nullable String newerUrl,
        @Nullable String olderUrl) {
    /// A cursor is null if there is no such page.
    static Pagination create(
            String path, QueryParameters filters, @Nullable Long newerCursor, @Nullable Long olderCursor) {
        return new Pagination(
                filters.toUrl(path),
                newerCursor == null ? null : filters.with("cursor", newerCursor).toUrl(path),
                olderCursor == null ? null : filters.with("cursor", olderCursor).toUrl(path));
    }
}
