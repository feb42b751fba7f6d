package cauril.webhooks.internal.observer;

import java.lang.reflect.Proxy;
import java.util.Map;

/// Implements the container's interfaces for tests without a container.
final class Stubs {
    private Stubs() {}

    /// Each method returns its entry of `resultsByMethodName`, or null. An entry that is a `Runnable` is run instead.
    static <T> T createStub(Class<T> type, Map<String, Object> resultsByMethodName) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (_, method, _) -> {
            Object result = resultsByMethodName.get(method.getName());
            if (result instanceof Runnable action) {
                action.run();
                return null;
            }
            return result;
        }));
    }
}
