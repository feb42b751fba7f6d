package cauril.webhooks.signature;

import java.time.Clock;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Verifies `Cauril-Signature` headers. It is thread-safe, and returns a [Verdict] for any header and any body.
public final class Verifier {
    private static final Verdict MISMATCH =
            new Verdict.Refused(Cause.WRONG, "signature wrong: no v1 matches this body and the endpoint's secret");

    /// The smallest `t` that is reported as milliseconds. It is the year 5138 in seconds, and 1973 in milliseconds.
    private static final long MIN_EPOCH_MILLIS = 100_000_000_000L;

    private final long toleranceSeconds;
    private final Clock clock;

    /// Creates a verifier that accepts a `t` at most `tolerance` before or after `clock`, compared in whole seconds.
    public Verifier(Duration tolerance, Clock clock) {
        this.toleranceSeconds = tolerance.toSeconds();
        this.clock = clock;
    }

    /// Runs the checks that do not need the body. Returns the rejection if `header` is missing, malformed or out of
    /// tolerance.
    public Optional<Verdict.Refused> precheck(@Nullable String header) {
        return Optional.ofNullable(findHeaderError(new SignatureHeader(header)));
    }

    /// Runs all checks, including those of [#precheck]. Signatures are compared in constant time.
    public Verdict verify(@Nullable String header, byte[] body, Secrets secrets) {
        SignatureHeader parsedHeader = new SignatureHeader(header);
        Verdict.Refused headerError = findHeaderError(parsedHeader);
        if (headerError != null) {
            return headerError;
        }
        int currentIndex = parsedHeader.findMatchIndex(secrets.current(), body);
        if (currentIndex >= 0) {
            return new Verdict.Valid(false, currentIndex);
        }
        int previousIndex = parsedHeader.findMatchIndex(secrets.previous(), body);
        return previousIndex >= 0 ? new Verdict.Valid(true, previousIndex) : MISMATCH;
    }

    /// Returns one line that explains why a request is rejected. It is for the owner of the endpoint, not for the
    /// sender. It never contains a signature, a secret or request text.
    ///
    /// One call costs up to several dozen verifications, so limit the rate of calls. Pass an empty `body` for a
    /// request that was rejected before its body was read.
    public String diagnose(@Nullable String header, byte[] body, Secrets secrets) {
        return analyze(header, body, secrets).message();
    }

    /// Like [#diagnose], and also classifies the result.
    public Analysis analyze(@Nullable String header, byte[] body, Secrets secrets) {
        SignatureHeader parsedHeader = new SignatureHeader(header);
        if (parsedHeader.findFormatError() instanceof Verdict.Refused(Cause cause, String message)) {
            return new Analysis(
                    cause == Cause.MISSING
                            ? message + "; the sender is not Cauril, or a proxy removes the header"
                            : message);
        }
        Analysis signatureAnalysis = MismatchAnalyzer.analyzeSignature(parsedHeader, body, secrets);
        long ageSeconds = computeAgeSeconds(parsedHeader);
        if (Math.abs(ageSeconds) <= toleranceSeconds) {
            return signatureAnalysis;
        }
        String timestampDiagnosis = parsedHeader.getTimestamp() >= MIN_EPOCH_MILLIS
                ? "t is in milliseconds or a smaller unit, and must be in seconds"
                : String.format(
                        Locale.ROOT,
                        "t is %d s %s this clock, and the tolerance is %d s: one of the two clocks is incorrect%s",
                        Math.abs(ageSeconds),
                        ageSeconds > 0 ? "behind" : "ahead of",
                        toleranceSeconds,
                        ageSeconds > 0 ? ", or the request is old" : "");
        return body.length == 0
                ? new Analysis(timestampDiagnosis)
                : new Analysis(
                        signatureAnalysis.finding(),
                        timestampDiagnosis + "; in addition, " + signatureAnalysis.message());
    }

    private Verdict.@Nullable Refused findHeaderError(SignatureHeader header) {
        Verdict.Refused formatError = header.findFormatError();
        if (formatError != null || Math.abs(computeAgeSeconds(header)) <= toleranceSeconds) {
            return formatError;
        }
        return new Verdict.Refused(
                Cause.OUT_OF_TOLERANCE,
                header.getTimestamp() >= MIN_EPOCH_MILLIS
                        ? "signature out of tolerance: t must be in seconds, not milliseconds"
                        : "signature out of tolerance: t is more than " + toleranceSeconds + " s from now");
    }

    private long computeAgeSeconds(SignatureHeader header) {
        return Math.floorDiv(clock.millis(), 1000) - header.getTimestamp();
    }
}
