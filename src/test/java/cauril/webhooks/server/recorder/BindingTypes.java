package cauril.webhooks.server.recorder;

import jakarta.json.JsonArray;
import jakarta.json.JsonNumber;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import jakarta.json.bind.adapter.JsonbAdapter;
import jakarta.json.bind.annotation.JsonbCreator;
import jakarta.json.bind.annotation.JsonbDateFormat;
import jakarta.json.bind.annotation.JsonbNumberFormat;
import jakarta.json.bind.annotation.JsonbProperty;
import jakarta.json.bind.annotation.JsonbSubtype;
import jakarta.json.bind.annotation.JsonbTransient;
import jakarta.json.bind.annotation.JsonbTypeAdapter;
import jakarta.json.bind.annotation.JsonbTypeDeserializer;
import jakarta.json.bind.annotation.JsonbTypeInfo;
import jakarta.json.bind.annotation.JsonbVisibility;
import jakarta.json.bind.config.PropertyVisibilityStrategy;
import jakarta.json.bind.serializer.DeserializationContext;
import jakarta.json.bind.serializer.JsonbDeserializer;
import jakarta.json.stream.JsonParser;
import java.beans.ConstructorProperties;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Currency;
import java.util.Date;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.SortedSet;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/// The target types of `binding-cases.txt`.
@SuppressWarnings({"unused", "ArrayRecordComponent", "ClassCanBeStatic", "NonApiType"}) // Each type is a test input.
public final class BindingTypes {
    private BindingTypes() {}

    public record Payment(String id, String orderId, long amount) {}

    public record Line(String sku, int quantity) {}

    public record Customer(String name) {}

    public record Order(Customer customer, Payment payment, List<Line> lines, Map<String, Line> linesBySku) {}

    public record Node(int value, Node next, List<Node> children) {}

    public record Flag(boolean paid) {}

    public record Letter(char grade) {}

    public record Names(Boolean threeDSecure, String addressLine1, String orderId, String id, String line12) {}

    public record Renamed(@JsonbProperty("ref") String orderId) {}

    public record ExplicitConstructor(@JsonbProperty("ref") String orderId) {
        public ExplicitConstructor(String orderId) {
            this.orderId = orderId.strip();
        }
    }

    public enum Status {
        SUCCEEDED,
        REQUIRES_ACTION
    }

    public enum Unit {
        MB,
        Mb
    }

    public record Scalars(String text, Status status, Unit unit, UUID uuid, URI uri, Character letter, Boolean flag) {}

    public record Numbers(
            Byte int8,
            Short int16,
            Integer int32,
            Long int64,
            BigInteger integer,
            Float float32,
            Double float64,
            BigDecimal decimal,
            Number number) {}

    public record Times(
            Instant instant,
            OffsetDateTime offset,
            ZonedDateTime zoned,
            LocalDate day,
            LocalDateTime local,
            Duration duration,
            YearMonth month,
            ZoneId zone,
            Date date,
            Timestamp timestamp,
            Calendar calendar) {}

    public record Optionals(Optional<Line> line, OptionalInt count, OptionalLong total, OptionalDouble rate) {}

    public record Containers(
            List<Long> ids,
            long[] amounts,
            int[][] matrix,
            Line[] lines,
            SortedSet<String> tags,
            EnumSet<Status> statuses,
            Map<String, Long> fees,
            Map<Integer, String> byNumber,
            Map<Status, Long> byStatus,
            EnumMap<Status, Long> enumMap,
            List<Optional<Long>> optionals,
            Map<Line, String> byLine) {}

    public record Untyped(
            Object any,
            JsonValue value,
            JsonObject object,
            JsonArray array,
            JsonNumber number,
            Map<String, Object> map) {}

    public record Page<T>(T first, List<T> data, Map<String, List<T>> groups) {}

    public record Batch<T>(T[] items) {}

    public record Pages(
            Page<Line> lines,
            Page<Customer> customers,
            Page<Long> ids,
            List<? extends Line> bounded,
            List<? extends List<Line>> nested) {}

    public record Batches(Batch<Line> lines) {}

    public static class Base<T> {
        public T item;
        public List<T> items;
    }

    public static class Middle<T> extends Base<T> {}

    public static class Derived extends Middle<Line> {}

    public static class LineList extends ArrayList<Line> {
        private static final long serialVersionUID = 1L;
    }

    public record Unsupported(Currency currency, AtomicLong counter, LineList lines, Runnable task, Abstract shape) {}

    public interface Abstract {}

    record Hidden(String name) {}

    public record HasHidden(Hidden hidden) {}

    public static class Bean {
        public long amount;
        public String currency = "USD";
        public transient long cache;

        @JsonbTransient
        public long ignored;

        private String reference;

        public void setOrderId(String orderId) {
            reference = orderId;
        }

        public void setToken(String token) {
            throw new IllegalArgumentException("Invalid token " + token);
        }
    }

    public static class GettersOnly {
        private long amount;

        public long getAmount() {
            return amount;
        }
    }

    public static class PackagePrivateFields {
        String orderId;
    }

    public static class PartlyWritable {
        public String id;
        long amount;
    }

    public static class FinalField {
        public String id;
        public final List<String> tags = new ArrayList<>();
    }

    public static class NoCreator {
        private final long amount;

        public NoCreator(long amount) {
            this.amount = amount;
        }
    }

    public class Inner {
        public String id;
    }

    public record TwoConstructors(long amount) {
        public TwoConstructors() {
            this(0);
        }
    }

    public static class Creator {
        private final long total;
        public String note;

        @JsonbCreator
        public Creator(@JsonbProperty("amount") long total) {
            this.total = total;
        }
    }

    public record Factory(long cents) {
        @JsonbCreator
        public static Factory of(@JsonbProperty("amount") BigDecimal amount) {
            return new Factory(amount.movePointRight(2).longValueExact());
        }
    }

    public static class DeclaredNames {
        private final long amountTotal;

        @ConstructorProperties("amountTotal")
        public DeclaredNames(long amountTotal) {
            this.amountTotal = amountTotal;
        }
    }

    @JsonbVisibility(FieldsVisible.class)
    public static class PrivateFields {
        private long amount;
    }

    public static class FieldsVisible implements PropertyVisibilityStrategy {
        @Override
        public boolean isVisible(Field field) {
            return true;
        }

        @Override
        public boolean isVisible(Method method) {
            return false;
        }
    }

    public record Validated(String code) {
        public Validated {
            code = Integer.toString(Integer.parseInt(code));
        }
    }

    public record HasValidated(Validated inner, String after) {}

    @JsonbTypeAdapter(MoneyAdapter.class)
    public record Money(long cents) {}

    public static class MoneyAdapter implements JsonbAdapter<Money, Long> {
        @Override
        public Long adaptToJson(Money money) {
            return money.cents();
        }

        @Override
        public Money adaptFromJson(Long cents) {
            return new Money(cents);
        }
    }

    public static class SkuAdapter implements JsonbAdapter<String, Line> {
        @Override
        public Line adaptToJson(String sku) {
            return new Line(sku, 1);
        }

        @Override
        public String adaptFromJson(Line line) {
            return line.sku();
        }
    }

    public record Adapted(
            Money price,
            List<Money> prices,
            Optional<Money> discount,
            @JsonbTypeAdapter(SkuAdapter.class) String line) {}

    public static class SumDeserializer implements JsonbDeserializer<Long> {
        @Override
        public Long deserialize(JsonParser parser, DeserializationContext context, Type type) {
            long sum = 0;
            while (parser.hasNext()) {
                sum += parser.next() == JsonParser.Event.VALUE_NUMBER ? parser.getLong() : 0;
            }
            return sum;
        }
    }

    public record Custom(
            @JsonbTypeDeserializer(SumDeserializer.class) Long sum, String after) {}

    public static class Formatted {
        @JsonbDateFormat("dd/MM/yyyy")
        public LocalDate day;

        @JsonbDateFormat(JsonbDateFormat.TIME_IN_MILLIS)
        public Instant millis;

        @JsonbDateFormat("yyyy-MM-dd HH:mmXXX")
        public Timestamp timestamp;

        @JsonbNumberFormat(value = "#,##0.00", locale = "pt-BR")
        public BigDecimal price;

        @JsonbNumberFormat(value = "#,##0.00", locale = "pt-BR")
        public Long count;
    }

    public record InvalidPattern(@JsonbDateFormat("{") LocalDate day) {}

    public record FormattedRecord(
            @JsonbDateFormat("dd/MM/yyyy") LocalDate dueDay,

            @JsonbNumberFormat(value = "#,##0.00", locale = "pt-BR")
            BigDecimal unitPrice) {}

    @JsonbTypeInfo(
            key = "kind",
            value = {
                @JsonbSubtype(alias = "card", type = Card.class),
                @JsonbSubtype(alias = "pix", type = Pix.class),
                @JsonbSubtype(alias = "cash", type = Cash.class)
            })
    public sealed interface PaymentMethod {}

    public record Card(int expMonth, Instant issuedAt, List<Line> lines) implements PaymentMethod {}

    public record Pix(String key) implements PaymentMethod {}

    public record Cash(String kind) implements PaymentMethod {}

    public record Polymorphic(PaymentMethod method, String after) {}
}
