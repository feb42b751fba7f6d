package cauril.webhooks.internal.admin.http;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/// Limits the rate of failed logins. After a failure, no credential from that client is checked for `lockoutDuration`,
/// whether it is valid or not. So concurrent requests do not increase the rate, and the response during a lockout does
/// not reveal whether a credential is valid.
final class LoginRateLimiter {
    /// A failure in one scope locks out no client in another.
    enum Scope {
        /// Passwords without a valid [DeviceCookie], by IP address.
        PASSWORD,
        /// Passwords with a valid [DeviceCookie], by device id.
        DEVICE,
        /// Bearer tokens, by IP address.
        TOKEN
    }

    private static final int MAX_WAITS_PER_REQUEST = 6;

    /// The clients of a scope share buckets, which bounds both the memory and the rate of a client with many addresses.
    private static final int BUCKET_COUNT = 16;

    private record Bucket(Scope scope, int index) {}

    private final Map<Bucket, Long> lockedUntilNanos = new HashMap<>();
    private final Semaphore waitPermits;
    private final long lockoutNanos;

    /// @param maxWaitingRequests the number of requests, in all scopes, that may wait for a lockout to end
    LoginRateLimiter(Duration lockoutDuration, int maxWaitingRequests) {
        this.lockoutNanos = lockoutDuration.toNanos();
        this.waitPermits = new Semaphore(maxWaitingRequests);
    }

    /// Returns the result of `credentialCheck`, which runs only while `clientKey` is not locked out in `scope`.
    ///
    /// @throws HttpStatusException with status 429 if the request cannot wait for the lockout to end
    boolean attemptLogin(Scope scope, String clientKey, BooleanSupplier credentialCheck) {
        Bucket bucket = new Bucket(scope, Math.floorMod(clientKey.hashCode(), BUCKET_COUNT));
        for (int waitCount = 0; waitCount < MAX_WAITS_PER_REQUEST; waitCount++) {
            long remainingNanos;
            synchronized (this) {
                long nowNanos = System.nanoTime();
                remainingNanos = lockedUntilNanos.getOrDefault(bucket, nowNanos) - nowNanos;
                if (remainingNanos <= 0) {
                    if (credentialCheck.getAsBoolean()) {
                        return true;
                    }
                    lockedUntilNanos.put(bucket, nowNanos + lockoutNanos);
                }
            }
            if (remainingNanos <= 0) {
                trySleep(lockoutNanos);
                return false;
            }
            if (!trySleep(remainingNanos)) {
                break;
            }
        }
        throw HttpStatusException.tooManyRequests("too_many_guesses");
    }

    /// Returns false immediately if `maxWaitingRequests` are already waiting.
    private boolean trySleep(long nanos) {
        if (!waitPermits.tryAcquire()) {
            return false;
        }
        try {
            TimeUnit.NANOSECONDS.sleep(nanos);
            return true;
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return false;
        } finally {
            waitPermits.release();
        }
    }
}
