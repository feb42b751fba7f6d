package cauril.webhooks.internal.store.search;

import java.util.List;

/// The sequence numbers from `first` to `last`, both inclusive.
public record SeqRange(long first, long last) {
    /// Every possible sequence number. Its bounds can be incremented without an overflow.
    public static final SeqRange ALL = new SeqRange(1, Long.MAX_VALUE - 1);

    /// The order in which a range is read.
    public enum Order {
        OLDEST_FIRST,
        NEWEST_FIRST;

        <T> List<T> applyTo(List<T> oldestFirst) {
            return this == OLDEST_FIRST ? oldestFirst : oldestFirst.reversed();
        }
    }

    public boolean isEmpty() {
        return first > last;
    }

    /// Returns the part of this range above `seq`.
    public SeqRange keepAfter(long seq) {
        return new SeqRange(Math.max(first, Math.min(seq, ALL.last) + 1), last);
    }

    /// Returns the part of this range below `seq`.
    public SeqRange keepBefore(long seq) {
        return new SeqRange(first, Math.min(last, Math.max(seq, 0) - 1));
    }

    public SeqRange intersect(SeqRange other) {
        return new SeqRange(Math.max(first, other.first), Math.min(last, other.last));
    }

    /// Returns the part of this range that follows `seq` in `order`.
    SeqRange skipTo(long seq, Order order) {
        return order == Order.OLDEST_FIRST ? keepAfter(seq) : keepBefore(seq);
    }
}
