package cauril.webhooks.server.recorder;

import static java.util.stream.Collectors.joining;

import cauril.webhooks.CaurilEvent;
import jakarta.json.JsonValue;
import jakarta.json.bind.JsonbException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/// The result of `as(Class)`, as text that is the same in a unit test and on a server.
///
/// @param text the bound value, or the message of the [JsonbException]
/// @param stackTrace the stack trace with all causes; empty if the binding succeeded
public record BindingOutcome(String text, String stackTrace) {
    /// The `type` of an event is this prefix, followed by the simple name of a class in [BindingTypes].
    public static final String EVENT_TYPE_PREFIX = "binding.";

    public static BindingOutcome bindEvent(CaurilEvent event) throws ReflectiveOperationException {
        Class<?> type =
                Class.forName(BindingTypes.class.getName() + "$" + event.type().substring(EVENT_TYPE_PREFIX.length()));
        try {
            return new BindingOutcome(formatValue(event.object().as(type)), "");
        } catch (JsonbException e) {
            StringWriter stackTrace = new StringWriter();
            e.printStackTrace(new PrintWriter(stackTrace));
            return new BindingOutcome(e.getMessage(), stackTrace.toString());
        }
    }

    /// Quotes strings and omits null fields, so that the text shows the Java type of each value.
    private static String formatValue(Object value) {
        return switch (value) {
            case null -> "null";
            case String text -> "'" + text + "'";
            case JsonValue json -> "json " + json;
            case Date date -> date.toInstant().toString();
            case Calendar calendar -> calendar.toInstant().toString();
            case Optional<?> optional ->
                optional.map(BindingOutcome::formatValue).toString();
            case Collection<?> elements ->
                elements.stream().map(BindingOutcome::formatValue).toList().toString();
            case Map<?, ?> map ->
                map.entrySet().stream()
                        .map(entry -> formatValue(entry.getKey()) + "=" + formatValue(entry.getValue()))
                        .sorted()
                        .collect(joining(", ", "{", "}"));
            case Object array
            when array.getClass().isArray() ->
                formatValue(IntStream.range(0, Array.getLength(array))
                        .mapToObj(index -> Array.get(array, index))
                        .toList());
            case Enum<?> constant -> constant.name();
            case Object object when object.getClass().getEnclosingClass() == BindingTypes.class -> formatFields(object);
            default -> value.toString();
        };
    }

    private static String formatFields(Object object) {
        List<String> fields = new ArrayList<>();
        for (Class<?> type = object.getClass(); type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                field.setAccessible(true);
                try {
                    if (field.get(object) != null) {
                        fields.add(field.getName() + "=" + formatValue(field.get(object)));
                    }
                } catch (IllegalAccessException e) {
                    throw new IllegalStateException(e);
                }
            }
        }
        return object.getClass().getSimpleName() + "(" + String.join(", ", fields) + ")";
    }
}
