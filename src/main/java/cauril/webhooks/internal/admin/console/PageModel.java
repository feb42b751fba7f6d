package cauril.webhooks.internal.admin.console;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// The data of one console page. Its template reads the record components by name. A component that ends in `Url` is
/// relative to the console's base path; if it is null, the template omits its link or button.
interface PageModel {
    String title();

    /// The template of `EventsPage` is `events.html`.
    default String getTemplateName() {
        return getClass().getSimpleName().replaceFirst("Page$", "").toLowerCase(Locale.ROOT);
    }

    /// Returns the initial value of the search field.
    default @Nullable String getSearchText() {
        return null;
    }
}
