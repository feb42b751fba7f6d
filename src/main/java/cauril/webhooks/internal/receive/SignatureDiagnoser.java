package cauril.webhooks.internal.receive;

import cauril.webhooks.internal.config.Account;
import cauril.webhooks.internal.config.Accounts;
import cauril.webhooks.internal.telemetry.Diagnosis;
import cauril.webhooks.signature.Analysis;
import cauril.webhooks.signature.Verdict;
import cauril.webhooks.signature.Verifier;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Explains a rejected signature to the operator. The result must not be sent to the sender of the request.
record SignatureDiagnoser(Verifier verifier, Accounts accounts) {
    Diagnosis diagnoseSignature(Account account, @Nullable String header, byte[] body) {
        for (Account other : accounts.all()) {
            if (!other.name().equals(account.name())
                    && verifier.verify(header, body, other.secrets().get()) instanceof Verdict.Valid) {
                return new Diagnosis(
                        "the signature matches a secret of the account " + other.name() + ", whose path is "
                                + other.path() + ": correct the URL in Cauril's dashboard, or the secrets",
                        Diagnosis.Code.SECRET_OF_OTHER_ACCOUNT,
                        List.of(other.name(), other.path()));
            }
        }
        Analysis analysis = verifier.analyze(header, body, account.secrets().get());
        Diagnosis.Code code = switch (analysis.finding()) {
            case BODY_CHANGED -> Diagnosis.Code.BODY_CHANGED;
            case SECRET_HAS_EXTRA_TEXT -> Diagnosis.Code.SECRET_HAS_EXTRA_TEXT;
            case OTHER -> null;
        };
        return new Diagnosis(analysis.message(), code, List.of());
    }
}
