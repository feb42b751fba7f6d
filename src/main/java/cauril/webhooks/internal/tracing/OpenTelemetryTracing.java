package cauril.webhooks.internal.tracing;

import cauril.webhooks.internal.json.Envelope;
import cauril.webhooks.internal.json.EventContext;
import cauril.webhooks.internal.telemetry.RequestOutcome;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.context.propagation.TextMapPropagator;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.spi.BeanManager;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Creates spans that follow OpenTelemetry's semantic conventions for messaging. It may use only methods of the
/// oldest API that a supported server ships, which is 1.48 in WildFly 39.
final class OpenTelemetryTracing implements Tracing {
    private static final String TRACE_PARENT_KEY = "traceparent";

    /// The stored format is W3C, whichever propagators the application configures for HTTP.
    private static final TextMapPropagator STORAGE_PROPAGATOR = W3CTraceContextPropagator.getInstance();

    private final Tracer tracer;
    private final TextMapPropagator requestPropagator;

    private OpenTelemetryTracing(OpenTelemetry openTelemetry) {
        this.tracer = openTelemetry.getTracer("cauril.webhooks");
        this.requestPropagator = openTelemetry.getPropagators().getTextMapPropagator();
    }

    /// Returns [Tracing#DISABLED] if there is no `OpenTelemetry` bean.
    static Tracing createFromBean(BeanManager beanManager) {
        Instance<OpenTelemetry> bean = beanManager.createInstance().select(OpenTelemetry.class);
        return bean.isResolvable() ? new OpenTelemetryTracing(bean.get()) : DISABLED;
    }

    @Override
    public ReceiveSpan startReceiveSpan(
            String accountName, Envelope envelope, Function<String, @Nullable String> headerLookup) {
        // Payara creates a server span for each servlet request, and WildFly does not.
        Context parent = Span.current().getSpanContext().isValid()
                ? Context.current()
                : extractContext(requestPropagator, headerLookup);
        return new OpenTelemetrySpan(createSpanBuilder("send", accountName, envelope)
                .setSpanKind(SpanKind.PRODUCER)
                .setParent(parent)
                .startSpan());
    }

    @Override
    public AttemptSpan startAttemptSpan(EventContext event, String groupName, @Nullable String traceParent) {
        // An attempt can run days after its request, so it starts a new trace. An invalid link is ignored.
        SpanContext link = Span.fromContext(
                        extractContext(STORAGE_PROPAGATOR, key -> key.equals(TRACE_PARENT_KEY) ? traceParent : null))
                .getSpanContext();
        return new OpenTelemetrySpan(createSpanBuilder("process", event.account(), event.envelope())
                .setSpanKind(SpanKind.CONSUMER)
                .setNoParent()
                .addLink(link)
                .setAttribute("messaging.consumer.group.name", groupName)
                .setAttribute("messaging.cauril.attempt", (long) event.attempt())
                .startSpan());
    }

    private SpanBuilder createSpanBuilder(String operation, String accountName, Envelope envelope) {
        return tracer.spanBuilder(operation + " " + envelope.type())
                .setAttribute("messaging.system", "cauril")
                .setAttribute("messaging.operation.name", operation)
                .setAttribute("messaging.operation.type", operation)
                .setAttribute("messaging.destination.name", envelope.type())
                .setAttribute("messaging.message.id", envelope.id())
                .setAttribute("messaging.cauril.account", accountName);
    }

    private static Context extractContext(TextMapPropagator propagator, Function<String, @Nullable String> lookup) {
        return propagator.extract(Context.root(), lookup, new TextMapGetter<>() {
            @Override
            @SuppressWarnings("deprecation") // It is abstract in the API versions of the servers.
            public Iterable<String> keys(Function<String, @Nullable String> carrier) {
                return List.of();
            }

            @Override
            public @Nullable String get(@Nullable Function<String, @Nullable String> carrier, String key) {
                return lookup.apply(key);
            }
        });
    }

    private record OpenTelemetrySpan(Span span) implements ReceiveSpan, AttemptSpan {
        @Override
        public @Nullable String getTraceParent() {
            Map<String, String> fields = new HashMap<>();
            STORAGE_PROPAGATOR.inject(Context.root().with(span), fields, (_, key, value) -> fields.put(key, value));
            return fields.get(TRACE_PARENT_KEY);
        }

        @Override
        @SuppressWarnings("MustBeClosedChecker") // The caller closes the result.
        public Scope makeCurrent() {
            return span.makeCurrent()::close;
        }

        @Override
        public void endWithOutcome(RequestOutcome outcome) {
            span.setAttribute("messaging.cauril.outcome", outcome.toExternalName());
            end(outcome == RequestOutcome.UNAVAILABLE ? outcome.toExternalName() : null);
        }

        @Override
        public void end(@Nullable String errorType) {
            if (errorType != null) {
                span.setStatus(StatusCode.ERROR).setAttribute("error.type", errorType);
            }
            span.end();
        }
    }
}
