package cauril.webhooks.internal.json.binding;

import jakarta.json.bind.annotation.JsonbDateFormat;
import jakarta.json.bind.annotation.JsonbNumberFormat;
import java.time.temporal.TemporalAccessor;
import java.util.Calendar;
import java.util.Date;
import org.jspecify.annotations.Nullable;

/// The format annotations that JSON-B applies to a property.
record Formats(@Nullable JsonbDateFormat date, @Nullable JsonbNumberFormat number) {
    static final Formats NONE = new Formats(null, null);

    static Formats of(Annotations annotations) {
        return new Formats(annotations.find(JsonbDateFormat.class), annotations.find(JsonbNumberFormat.class));
    }

    static boolean isDateType(Class<?> type) {
        return TemporalAccessor.class.isAssignableFrom(type)
                || Date.class.isAssignableFrom(type)
                || Calendar.class.isAssignableFrom(type);
    }

    Formats withFallback(Formats fallback) {
        return new Formats(date != null ? date : fallback.date, number != null ? number : fallback.number);
    }
}
