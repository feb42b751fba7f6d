package cauril.webhooks.internal.admin.http;

import static cauril.webhooks.fixture.Await.awaitWithTimeout;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import cauril.webhooks.internal.admin.http.LoginRateLimiter.Scope;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LoginRateLimiterTest {
    @Test
    void failedLoginIsDelayedByLockoutDuration() {
        long startNanos = System.nanoTime();

        assertThat(new LoginRateLimiter(Duration.ofMillis(100), 4).attemptLogin(Scope.PASSWORD, "a", () -> false))
                .isFalse();

        assertThat(Duration.ofNanos(System.nanoTime() - startNanos)).isGreaterThan(Duration.ofMillis(90));
    }

    @Test
    void concurrentFailedLoginsCheckOneCredentialAndBlockFourThreads() {
        LoginRateLimiter limiter = new LoginRateLimiter(Duration.ofHours(1), 4);
        AtomicInteger checkCount = new AtomicInteger();
        ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor();
        try {
            List<Future<Boolean>> logins = IntStream.range(0, 20)
                    .mapToObj(_ -> executor.submit(
                            () -> limiter.attemptLogin(Scope.PASSWORD, "a", () -> checkCount.incrementAndGet() < 0)))
                    .toList();

            awaitWithTimeout()
                    .until(() -> logins.stream().filter(Future::isDone).count() == 16);

            assertThat(checkCount).hasValue(1);
            assertThatThrownBy(() -> limiter.attemptLogin(Scope.PASSWORD, "a", () -> true))
                    .hasMessage("too_many_guesses");
            assertThat(limiter.attemptLogin(Scope.PASSWORD, "b", () -> true)).isTrue();
        } finally {
            executor.shutdownNow();
        }
    }
}
