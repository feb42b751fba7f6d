package cauril.webhooks.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/// Reads the CPU time of processes from `/proc` on Linux.
final class CpuTime {
    private static final long MICROS_PER_TICK = 10_000;

    private CpuTime() {}

    /// Returns the CPU time of the process `pid` and its child processes, including those that have exited.
    static long readMicros(long pid) {
        ProcessHandle process = ProcessHandle.of(pid).orElseThrow();
        long tickCount = Stream.concat(Stream.of(process), process.children())
                .mapToLong(CpuTime::readTicks)
                .sum();
        return tickCount * MICROS_PER_TICK;
    }

    private static long readTicks(ProcessHandle process) {
        try {
            String stat = Files.readString(Path.of("/proc/" + process.pid() + "/stat"));
            // The sum of the fields utime, stime, cutime and cstime.
            return Stream.of(stat.substring(stat.lastIndexOf(')') + 2).split(" "))
                    .skip(11)
                    .limit(4)
                    .mapToLong(Long::parseLong)
                    .sum();
        } catch (IOException _) {
            // The process has exited.
            return 0;
        }
    }
}
