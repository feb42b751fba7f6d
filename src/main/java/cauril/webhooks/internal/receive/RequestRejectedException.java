package cauril.webhooks.internal.receive;

/// Rejects a request whose body may not have been read completely.
final class RequestRejectedException extends Exception {
    private static final long serialVersionUID = 1L;

    private final transient WebhookResponse response;

    RequestRejectedException(WebhookResponse response) {
        super(response.message(), null, false, false);
        this.response = response;
    }

    WebhookResponse getResponse() {
        return response;
    }
}
