package cauril.webhooks.demo.shop;

/// A CDI event that describes a webhook event and the state of the order after it.
public record OrderUpdated(String eventDescription, String orderDescription) {}
