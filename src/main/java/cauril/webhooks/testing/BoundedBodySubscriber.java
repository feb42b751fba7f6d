package cauril.webhooks.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.ByteArrayOutputStream;
import java.net.http.HttpResponse.BodySubscriber;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;

/// Reads a response body with a size limit and a deadline. The JDK's request timeout ends when the headers arrive,
/// and its `BodySubscribers.limiting` fails a long body instead of truncating it.
final class BoundedBodySubscriber implements BodySubscriber<String> {
    private static final int MAX_BYTES = 8192;

    private final ByteArrayOutputStream receivedBytes = new ByteArrayOutputStream();
    private final CompletableFuture<String> bodyText = new CompletableFuture<>();
    private final long deadlineNanos;
    private volatile boolean streamCompleted;

    BoundedBodySubscriber(long deadlineNanos) {
        this.deadlineNanos = deadlineNanos;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The caller receives any failure through getBody().
    public void onSubscribe(Flow.Subscription subscription) {
        subscription.request(Long.MAX_VALUE);
        bodyText.orTimeout(deadlineNanos - System.nanoTime(), NANOSECONDS).whenComplete((_, _) -> {
            if (!streamCompleted) {
                subscription.cancel();
            }
        });
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        for (ByteBuffer buffer : buffers) {
            byte[] chunk = new byte[Math.min(buffer.remaining(), MAX_BYTES - receivedBytes.size())];
            buffer.get(chunk);
            receivedBytes.writeBytes(chunk);
        }
        if (receivedBytes.size() == MAX_BYTES) {
            completeBody();
        }
    }

    @Override
    public void onError(Throwable failure) {
        bodyText.completeExceptionally(failure);
    }

    @Override
    public void onComplete() {
        streamCompleted = true;
        completeBody();
    }

    @Override
    public CompletionStage<String> getBody() {
        return bodyText;
    }

    private void completeBody() {
        bodyText.complete(receivedBytes.toString(UTF_8).strip());
    }
}
