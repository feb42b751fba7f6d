package cauril.webhooks.bench;

import cauril.webhooks.bench.load.LoadResult;

/// The result of one measured run. The CPU times are per event.
record RunResult(
        double eventsPerSecond,
        double serverCpuMicros,
        double databaseCpuMicros,
        double generatorCpuMicros,
        LoadResult loadResult) {}
