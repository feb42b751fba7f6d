package cauril.webhooks.bench.load;

import java.nio.ByteBuffer;

/// One serialized HTTP request, and the expected status of its response.
public record SignedRequest(String eventId, ByteBuffer bytes, int expectedStatus) {}
