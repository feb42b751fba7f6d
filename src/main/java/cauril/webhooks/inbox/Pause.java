package cauril.webhooks.inbox;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The jobs to pause or resume.
///
/// @param group null for all groups
/// @param type an event type, or null for all types
public record Pause(@Nullable String group, @Nullable String type) {
    /// All groups and all types.
    public static final Pause ALL = new Pause(null, null);

    /// Returns the pause of all types in `group`.
    public static Pause ofGroup(String group) {
        return new Pause(Objects.requireNonNull(group, "group"), null);
    }

    /// Returns the pause of `type` in all groups.
    public static Pause ofType(String type) {
        return new Pause(null, Objects.requireNonNull(type, "type"));
    }

    /// Returns whether this pause applies to every job to which `other` applies.
    public boolean covers(Pause other) {
        return (group == null || group.equals(other.group)) && (type == null || type.equals(other.type));
    }
}
