package cauril.webhooks.internal.worker;

import cauril.webhooks.internal.config.Settings.GroupSettings;

/// How this node runs the jobs of one group: the attributes of its `@ObserverGroup`, and its settings.
public record GroupPolicy(int id, String name, boolean transactional, int batchSize, GroupSettings settings) {}
