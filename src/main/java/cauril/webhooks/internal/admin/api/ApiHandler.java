package cauril.webhooks.internal.admin.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import cauril.webhooks.inbox.Action;
import cauril.webhooks.inbox.BulkPreview;
import cauril.webhooks.inbox.EventDetails;
import cauril.webhooks.inbox.EventQuery;
import cauril.webhooks.inbox.EventTarget;
import cauril.webhooks.inbox.ImportResult;
import cauril.webhooks.internal.admin.http.AdminExchange;
import cauril.webhooks.internal.admin.http.AdminHandler;
import cauril.webhooks.internal.admin.http.AdminUser;
import cauril.webhooks.internal.admin.http.CsrfProtection;
import cauril.webhooks.internal.admin.http.HttpStatusException;
import cauril.webhooks.internal.admin.http.QueryParameters;
import cauril.webhooks.internal.admin.service.InboxService;
import cauril.webhooks.internal.admin.service.RejectedRequestLog;
import cauril.webhooks.internal.csv.IdFileException;
import cauril.webhooks.internal.csv.IdFileReader;
import cauril.webhooks.internal.store.model.Operator;
import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;
import jakarta.json.bind.JsonbConfig;
import jakarta.json.bind.config.PropertyNamingStrategy;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/// Routes the requests to the JSON API, which `docs/openapi.yaml` describes.
public final class ApiHandler implements AdminHandler {
    private static final int EMPTY_BODY_READ_LIMIT = 64;

    private final Jsonb jsonb = JsonbBuilder.create(new JsonbConfig()
            .withNullValues(true)
            .withPropertyNamingStrategy(PropertyNamingStrategy.LOWER_CASE_WITH_UNDERSCORES));
    private final Function<Operator, InboxService> serviceFactory;
    private final RejectedRequestLog rejectedRequests;

    public ApiHandler(Function<Operator, InboxService> serviceFactory, RejectedRequestLog rejectedRequests) {
        this.serviceFactory = serviceFactory;
        this.rejectedRequests = rejectedRequests;
    }

    @Override
    public void handleRequest(AdminExchange exchange, AdminUser user) throws IOException {
        List<String> segments = exchange.getPathSegments();
        QueryParameters query = exchange.parseQuery();
        InboxService service = serviceFactory.apply(user.operator());
        String resource = segments.isEmpty() ? "" : segments.getFirst();
        if (resource.equals("events") && segments.size() > 1) {
            handleEventRequest(exchange, segments.get(1), joinSegments(segments, 2), query, service);
        } else if (resource.equals("event")) {
            // This form supports ids with characters that a server or proxy rejects in a path.
            handleEventRequest(
                    exchange, query.getRequired("id"), joinSegments(segments, 1), query.without("id"), service);
        } else if (resource.equals("groups") && segments.size() > 1) {
            sendJson(
                    exchange, handleGroupRequest(exchange, segments.get(1), joinSegments(segments, 2), query, service));
        } else {
            sendJson(exchange, handleCollectionRequest(exchange, joinSegments(segments, 0), query, service));
        }
    }

    @Override
    public void writeError(AdminExchange exchange, AdminUser user, HttpStatusException error) throws IOException {
        sendJson(
                exchange,
                error.getStatus(),
                new CommandResponses.ErrorBody(error.getErrorCode(), error.formatApiMessage()));
    }

    /// Returns the response body.
    private Record handleCollectionRequest(
            AdminExchange exchange, String path, QueryParameters query, InboxService service) throws IOException {
        return switch (path) {
            case "stats" -> {
                validateGet(exchange, query);
                yield ReportResponses.Stats.of(service.getStats());
            }
            case "groups" -> {
                validateGet(exchange, query);
                yield ReportResponses.GroupList.of(service.getGroups());
            }
            case "accounts" -> {
                validateGet(exchange, query);
                yield ReportResponses.AccountList.of(service.getAccountCounts());
            }
            case "causes" -> {
                validateGet(exchange, query, "group");
                yield ReportResponses.CauseList.of(
                        query.findText("group").map(service::getFailureCauses).orElseGet(service::getFailureCauses));
            }
            case "refusals" -> {
                validateGet(exchange, query);
                yield ReportResponses.RejectedRequestList.of(rejectedRequests.getEntries());
            }
            case "actions" -> {
                validateGet(exchange, query, "cursor");
                yield EventResponses.ActionList.of(
                        query.findLong("cursor").map(service::findActions).orElseGet(service::findActions));
            }
            case "events" -> {
                exchange.requireMethod("GET", "HEAD");
                yield EventResponses.EventList.of(service.findEvents(parseListQuery(query)));
            }
            case "replay", "dismiss" -> {
                validatePost(exchange);
                yield runBulkCommand(path.equals("replay"), query.allowOnlyFilters("dry-run", "version"), service);
            }
            case "pause" -> {
                validatePost(exchange);
                yield CommandResponses.PauseStatus.of(
                        service.pauseProcessing(query.allowOnly("type", "group").toPause()));
            }
            case "resume" -> {
                validatePost(exchange);
                yield CommandResponses.PauseStatus.of(service.resumeProcessing(
                        query.allowOnly("type", "group", "version").toPause(),
                        query.findText("version").orElse(null)));
            }
            case "import" -> importIds(exchange, query, service);
            default -> throw HttpStatusException.noSuchPath();
        };
    }

    private static Record handleGroupRequest(
            AdminExchange exchange, String group, String subpath, QueryParameters query, InboxService service)
            throws IOException {
        return switch (subpath) {
            case "backfill" -> {
                validatePost(exchange);
                EventQuery events = query.allowOnly("since", "until", "type", "account", "dry-run")
                        .toEventQuery();
                boolean dryRun = isDryRun(query);
                yield CommandResponses.Backfill.of(
                        dryRun ? service.previewBackfill(group, events) : service.backfillGroup(group, events), dryRun);
            }
            case "delete" -> {
                validatePost(exchange);
                query.allowOnly();
                service.deleteGroup(group);
                yield ReportResponses.GroupList.of(service.getGroups());
            }
            default -> throw HttpStatusException.noSuchPath();
        };
    }

    private void handleEventRequest(
            AdminExchange exchange, String id, String subpath, QueryParameters query, InboxService service)
            throws IOException {
        EventTarget target = query.toEventTarget(id);
        if (subpath.equals("body")) {
            validateGet(exchange, query, "account");
            exchange.sendAttachment(id, service.getBody(target));
            return;
        }
        EventDetails event = switch (subpath) {
            case "" -> {
                validateGet(exchange, query, "account");
                yield service.getEvent(target);
            }
            case "replay" -> {
                validatePost(exchange);
                boolean force = query.allowOnly("account", "group", "version", "force")
                        .findBoolean("force")
                        .orElse(false);
                yield force ? service.forceReplayEvent(target) : service.replayEvent(target);
            }
            case "dismiss" -> {
                validatePost(exchange);
                query.allowOnly("account", "group", "version");
                yield service.dismissEvent(target);
            }
            case "erase" -> {
                validatePost(exchange);
                query.allowOnly("account", "version");
                yield service.eraseBody(target);
            }
            default -> throw HttpStatusException.noSuchPath();
        };
        sendJson(exchange, EventResponses.Event.of(event.summary(), event));
    }

    private static EventQuery parseListQuery(QueryParameters query) {
        EventQuery events = query.allowOnlyFilters("limit").toEventQuery();
        long limit = query.findLong("limit").orElse((long) events.limit());
        if (limit < 1 || limit > EventQuery.MAX_LIMIT) {
            throw HttpStatusException.badRequest("bad_limit", String.valueOf(EventQuery.MAX_LIMIT));
        }
        return events.withLimit((int) limit);
    }

    private static Record runBulkCommand(boolean replay, QueryParameters query, InboxService service) {
        EventQuery events = query.toEventQuery();
        if (isDryRun(query)) {
            BulkPreview preview = replay ? service.previewReplay(events) : service.previewDismiss(events);
            return new CommandResponses.BulkResult(preview.count(), true, preview.version());
        }
        Action.Kind kind = replay ? Action.Kind.REPLAY_ALL : Action.Kind.DISMISS_ALL;
        return new CommandResponses.BulkResult(
                service.runBulkCommand(kind, events, query.findText("version").orElse(null)), false, null);
    }

    private static Record importIds(AdminExchange exchange, QueryParameters query, InboxService service)
            throws IOException {
        exchange.requireMethod("POST");
        CsrfProtection.validateUploadRequest(exchange);
        query.allowOnly("account", "column");
        List<String> accounts = service.getAccounts();
        String account = accounts.size() == 1
                ? query.findText("account").orElse(accounts.getFirst())
                : query.getRequired("account");
        try {
            Stream<String> ids = IdFileReader.readIds(
                    exchange.request().getInputStream(),
                    query.findText("column").orElse(null));
            ImportResult result = service.importProcessedIds(account, ids);
            return new CommandResponses.Import(result.importedCount(), result.knownCount());
        } catch (IdFileException e) {
            throw HttpStatusException.badRequest("bad_import", String.valueOf(e.getMessage()));
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private static boolean isDryRun(QueryParameters query) {
        return query.findBoolean("dry-run").orElse(false);
    }

    private static void validateGet(AdminExchange exchange, QueryParameters query, String... allowedParameters) {
        exchange.requireMethod("GET", "HEAD");
        query.allowOnly(allowedParameters);
    }

    /// Requires an empty body or `{}`, because a filter or `dry-run` in the body would be ignored silently.
    private static void validatePost(AdminExchange exchange) throws IOException {
        exchange.requireMethod("POST");
        CsrfProtection.validateJsonRequest(exchange);
        byte[] body = exchange.request().getInputStream().readNBytes(EMPTY_BODY_READ_LIMIT);
        if (body.length == EMPTY_BODY_READ_LIMIT || !new String(body, UTF_8).matches("\\s*(\\{\\s*})?\\s*")) {
            throw HttpStatusException.badRequest("body_given");
        }
    }

    private static String joinSegments(List<String> segments, int fromIndex) {
        return String.join("/", segments.subList(fromIndex, segments.size()));
    }

    private void sendJson(AdminExchange exchange, Record body) throws IOException {
        sendJson(exchange, HttpServletResponse.SC_OK, body);
    }

    private void sendJson(AdminExchange exchange, int status, Record body) throws IOException {
        exchange.sendBody(status, "application/json", jsonb.toJson(body) + "\n");
    }
}
