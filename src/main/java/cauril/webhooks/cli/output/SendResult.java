package cauril.webhooks.cli.output;

import java.util.Optional;

/// The result of one webhook request.
///
/// @param summary the response or the connection error, on one line
/// @param hint the probable cause and the fix; equal for all requests that fail for the same reason
public record SendResult(int exitCode, String summary, Optional<String> hint) {}
