package cauril.webhooks.internal.routing;

/// The parts of an observer's name, such as `com.example.Orders.markPaid(PaymentEvent.Succeeded)`.
record ObserverName(String packageName, String className, String methodName, String observedClassName) {
    static ObserverName parse(String name) {
        int parenthesisIndex = name.indexOf('(');
        int methodIndex = name.lastIndexOf('.', parenthesisIndex);
        int classIndex = name.lastIndexOf('.', methodIndex - 1);
        return new ObserverName(
                name.substring(0, Math.max(0, classIndex)),
                name.substring(classIndex + 1, methodIndex),
                name.substring(methodIndex + 1, parenthesisIndex),
                name.substring(parenthesisIndex + 1, name.length() - 1));
    }
}
