package cauril.webhooks.internal.admin.console;

import cauril.webhooks.internal.admin.http.AdminExchange;
import cauril.webhooks.internal.admin.http.AdminUser;
import cauril.webhooks.internal.admin.http.CsrfProtection;
import cauril.webhooks.internal.admin.http.Messages;
import cauril.webhooks.internal.text.ExternalName;
import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.Template;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// Renders the console's Mustache templates. It escapes every value and formats numbers for the request's language.
/// A name that the model does not have throws an exception.
final class TemplateRenderer {
    /// The values that every template can read in addition to its [PageModel].
    record Layout(
            Map<String, String> messages,
            String language,
            String basePath,
            String csrfToken,
            String userName,
            boolean readOnly,
            @Nullable String searchText,
            @Nullable Notice notice,
            List<Banner> banners,
            boolean severalGroups,
            boolean severalAccounts,
            boolean onOverviewPage,
            boolean onEventsPage,
            boolean onActionsPage) {}

    private final Map<String, Template> compiledTemplates = new ConcurrentHashMap<>();

    /// @param context null for an error page, which must not need the database
    void sendPage(AdminExchange exchange, AdminUser user, @Nullable PageContext context, int status, PageModel model)
            throws IOException {
        Messages messages = Messages.forRequest(exchange.request());
        Layout layout = new Layout(
                messages.toMap(),
                messages.getLanguage(),
                exchange.getBasePath(),
                CsrfProtection.getOrCreateToken(exchange),
                ActionRow.formatUserName(messages, user.operator().name()),
                user.readOnly(),
                model.getSearchText(),
                Notice.takeFromCookie(exchange).orElse(null),
                context == null ? List.of() : Banner.createBanners(context),
                context != null && context.hasSeveralGroups(),
                context != null && context.hasSeveralAccounts(),
                model instanceof OverviewPage,
                model instanceof EventsPage,
                model instanceof ActionsPage);
        String templateName = model.getTemplateName();
        StringWriter html = new StringWriter();
        compiledTemplates
                .computeIfAbsent(
                        messages.getLanguage() + "/" + templateName, _ -> compileTemplate(templateName, messages))
                .execute(model, layout, html);
        exchange.sendBody(status, "text/html; charset=utf-8", html.toString());
    }

    private static Template compileTemplate(String name, Messages messages) {
        return Mustache.compiler()
                .nullValue("")
                .strictSections(true)
                .emptyStringIsFalse(true)
                .zeroIsFalse(true)
                .withFormatter(value -> formatValue(value, messages))
                .withLoader(partialName -> new StringReader(readSource(partialName)))
                .compile(readSource("header") + readSource(name) + readSource("footer"));
    }

    private static String formatValue(Object value, Messages messages) {
        return switch (value) {
            case Instant time -> TimeFormats.formatTime(time);
            case Enum<?> constant -> ExternalName.format(constant);
            case Long number -> messages.formatNumber(number);
            default -> value.toString();
        };
    }

    private static String readSource(String name) {
        return ClasspathResources.readText("templates/" + name + ".html");
    }
}
