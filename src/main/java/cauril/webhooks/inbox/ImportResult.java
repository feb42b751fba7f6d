package cauril.webhooks.inbox;

/// The effect of an import.
///
/// @param importedCount the number of ids that were new
/// @param knownCount the number of ids that were already imported or stored, or were repeated in the input
public record ImportResult(long importedCount, long knownCount) {}
