package cauril.webhooks.internal.store.model;

/// The primary key of `cauril_job`.
public record JobKey(long seq, int groupId) {}
