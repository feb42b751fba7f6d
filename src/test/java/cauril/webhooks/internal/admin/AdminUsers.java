package cauril.webhooks.internal.admin;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.security.enterprise.authentication.mechanism.http.BasicAuthenticationMechanismDefinition;
import jakarta.security.enterprise.credential.Credential;
import jakarta.security.enterprise.credential.UsernamePasswordCredential;
import jakarta.security.enterprise.identitystore.CredentialValidationResult;
import jakarta.security.enterprise.identitystore.IdentityStore;
import java.util.Set;

/// Authenticates every user with any password. Only `ana` has the role `on-call`.
@ApplicationScoped
@BasicAuthenticationMechanismDefinition
public class AdminUsers implements IdentityStore {
    @Override
    public CredentialValidationResult validate(Credential credential) {
        String userName = ((UsernamePasswordCredential) credential).getCaller();
        return new CredentialValidationResult(
                userName, userName.equals("ana") ? Set.of("staff", "on-call") : Set.of("staff"));
    }
}
