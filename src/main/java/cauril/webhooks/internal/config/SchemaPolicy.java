package cauril.webhooks.internal.config;

import cauril.webhooks.internal.text.ExternalName;

/// Whether this library runs the schema migrations, or only validates that a DBA has run them.
public enum SchemaPolicy implements ExternalName {
    MIGRATE("migrate"),
    VALIDATE("validate");

    private final String externalName;

    SchemaPolicy(String externalName) {
        this.externalName = externalName;
    }

    @Override
    public String toExternalName() {
        return externalName;
    }
}
