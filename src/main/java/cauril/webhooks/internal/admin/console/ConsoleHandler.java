package cauril.webhooks.internal.admin.console;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.EventQuery;
import cauril.webhooks.inbox.EventSummary;
import cauril.webhooks.inbox.InboxException;
import cauril.webhooks.internal.admin.http.AdminExchange;
import cauril.webhooks.internal.admin.http.AdminHandler;
import cauril.webhooks.internal.admin.http.AdminUser;
import cauril.webhooks.internal.admin.http.CsrfProtection;
import cauril.webhooks.internal.admin.http.HttpStatusException;
import cauril.webhooks.internal.admin.http.Messages;
import cauril.webhooks.internal.admin.http.QueryParameters;
import cauril.webhooks.internal.admin.service.InboxService;
import cauril.webhooks.internal.admin.service.RejectedRequestLog;
import cauril.webhooks.internal.store.model.Operator;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Routes the requests to the console. A GET renders a page; a POST runs a command and redirects to a page.
public final class ConsoleHandler implements AdminHandler {
    /// The shade plugin rewrites this string when it relocates the files.
    private static final String UPLOT_DIRECTORY = "/META-INF/resources/webjars/uplot/1.6.30/dist/";

    private static final Set<String> PAGE_PATHS =
            Set.of("", "events", "event", "group", "scope", "confirm", "actions", "search", "body");

    private record Asset(String resourceName, String mediaType) {}

    private static final Map<String, Asset> ASSETS_BY_PATH = Map.of(
            "assets/console.css",
            new Asset("assets/console.css", "text/css"),
            "assets/console.js",
            new Asset("assets/console.js", "text/javascript"),
            "assets/chart.js",
            new Asset("assets/chart.js", "text/javascript"),
            "assets/icon.svg",
            new Asset("assets/icon.svg", "image/svg+xml"),
            "assets/uplot.css",
            new Asset(UPLOT_DIRECTORY + "uPlot.min.css", "text/css"),
            "assets/uplot.js",
            new Asset(UPLOT_DIRECTORY + "uPlot.iife.min.js", "text/javascript"));

    record ErrorPage(String title, String message, @Nullable String eventUrl) implements PageModel {}

    /// The events of several accounts that have the same id.
    record MatchesPage(String title, List<EventRow> events) implements PageModel {}

    private final TemplateRenderer renderer = new TemplateRenderer();
    private final Function<Operator, InboxService> inboxFactory;
    private final RejectedRequestLog rejectedRequests;

    public ConsoleHandler(Function<Operator, InboxService> inboxFactory, RejectedRequestLog rejectedRequests) {
        this.inboxFactory = inboxFactory;
        this.rejectedRequests = rejectedRequests;
    }

    @Override
    public void handleRequest(AdminExchange exchange, AdminUser user) throws IOException {
        String path = String.join("/", exchange.getPathSegments());
        InboxService inbox = inboxFactory.apply(user.operator());
        Optional<Action.Kind> commandKind = Command.findKind(path);
        Asset asset = ASSETS_BY_PATH.get(path);
        if (commandKind.isPresent()) {
            exchange.requireMethod("POST");
            CsrfProtection.validateFormRequest(exchange);
            CommandRunner.runCommand(exchange, Command.create(PageContext.load(inbox, exchange), commandKind.get()));
        } else if (asset != null) {
            exchange.requireMethod("GET", "HEAD");
            sendAsset(exchange, asset);
        } else if (PAGE_PATHS.contains(path)) {
            exchange.requireMethod("GET", "HEAD");
            handleGet(exchange, path, user, PageContext.load(inbox, exchange));
        } else {
            throw HttpStatusException.noSuchPath();
        }
    }

    @Override
    public void writeError(AdminExchange exchange, AdminUser user, HttpStatusException error) throws IOException {
        Messages messages = Messages.forRequest(exchange.request());
        ErrorPage page = new ErrorPage(
                messages.formatMessage("request_failed"),
                error.formatMessage(messages),
                error.getStatus() == HttpServletResponse.SC_NOT_FOUND ? null : findEventUrl(exchange));
        renderer.sendPage(exchange, user, null, error.getStatus(), page);
    }

    private void handleGet(AdminExchange exchange, String path, AdminUser user, PageContext context)
            throws IOException {
        QueryParameters query = context.query();
        switch (path) {
            case "search" -> exchange.sendRedirect(findSearchResultUrl(context));
            case "body" -> {
                String id = query.getRequired("id");
                exchange.sendAttachment(id, context.inbox().getBody(query.toEventTarget(id)));
            }
            default ->
                renderer.sendPage(exchange, user, context, HttpServletResponse.SC_OK, loadPage(path, user, context));
        }
    }

    private PageModel loadPage(String path, AdminUser user, PageContext context) {
        return switch (path) {
            case "" -> OverviewPage.load(context, rejectedRequests.getEntries());
            case "events" -> EventsPage.load(context);
            case "event" -> loadEventPage(context);
            case "group" -> GroupPage.load(context);
            case "actions" -> ActionsPage.load(context);
            case "scope" -> ScopePage.load(createRequestedCommand(user, context), null);
            default -> loadConfirmPage(createRequestedCommand(user, context));
        };
    }

    private static PageModel loadEventPage(PageContext context) {
        String id = context.query().getRequired("id");
        List<EventSummary> matches = context.query().findText("account").isPresent()
                ? List.of()
                : context.inbox().findEventsById(id);
        return matches.size() > 1
                ? new MatchesPage(id, EventRow.createRows(context, matches))
                : EventPage.load(context);
    }

    /// Returns to the form, with the operator's input, if that input is invalid.
    private static PageModel loadConfirmPage(Command command) {
        try {
            return ConfirmPage.load(command);
        } catch (InboxException exception) {
            HttpStatusException error = HttpStatusException.of(exception);
            if (!ScopePage.existsFor(command.kind()) || error.getStatus() != HttpServletResponse.SC_BAD_REQUEST) {
                throw exception;
            }
            return ScopePage.load(command, error.formatMessage(command.context().messages()));
        }
    }

    private static Command createRequestedCommand(AdminUser user, PageContext context) {
        if (user.readOnly()) {
            throw new HttpStatusException(HttpServletResponse.SC_FORBIDDEN, "read_only");
        }
        return Command.create(context, Command.getRequestedKind(context.query()));
    }

    /// Returns the URL of the event with the id `q`, or else of the events related to that id. A pasted id may have
    /// surrounding whitespace, so the stripped value is tried after the exact one.
    private static String findSearchResultUrl(PageContext context) {
        String exactId = context.query().findExact("q").orElse("");
        String strippedId = exactId.strip();
        if (strippedId.isEmpty()) {
            return "/events";
        }
        InboxService inbox = context.inbox();
        return Stream.of(exactId, strippedId)
                .distinct()
                .filter(id -> !inbox.findEventsById(id).isEmpty())
                .findFirst()
                .map(id -> QueryParameters.of("id", id).toUrl("/event"))
                .orElseGet(() -> {
                    boolean exactIdMatches = !exactId.equals(strippedId)
                            && inbox.countEvents(EventQuery.all().withRelatedId(exactId)) > 0;
                    return QueryParameters.of("related", exactIdMatches ? exactId : strippedId)
                            .toUrl("/events");
                });
    }

    /// Returns the page of the event that a failed request was for, or null if there is none.
    private static @Nullable String findEventUrl(AdminExchange exchange) {
        try {
            QueryParameters query = exchange.parseQuery();
            return QueryParameters.of("id", query.getRequired("id"))
                    .with("account", query.findText("account").orElse(null))
                    .toUrl("/event");
        } catch (HttpStatusException _) {
            return null;
        }
    }

    private static void sendAsset(AdminExchange exchange, Asset asset) throws IOException {
        exchange.response().setHeader("Cache-Control", "private, max-age=600");
        exchange.sendBody(
                HttpServletResponse.SC_OK,
                asset.mediaType() + "; charset=utf-8",
                ClasspathResources.readText(asset.resourceName()));
    }
}
