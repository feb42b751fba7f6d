package cauril.webhooks.bench.load;

import org.HdrHistogram.Histogram;

/// The measurements of the load generator for one [Load].
///
/// @param responseMicros the response times. At a constant rate, each starts at the scheduled time of its request.
/// @param retryCount the number of requests that were retried after a 503 response or a closed connection
/// @param cpuMicros the CPU time of the load generator
public record LoadResult(long startMicros, long endMicros, Histogram responseMicros, int retryCount, long cpuMicros) {}
