package cauril.webhooks.internal.store.search;

import jakarta.persistence.SharedCacheMode;
import jakarta.persistence.ValidationMode;
import jakarta.persistence.spi.ClassTransformer;
import jakarta.persistence.spi.PersistenceUnitInfo;
import jakarta.persistence.spi.PersistenceUnitTransactionType;
import java.net.URL;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/// The library's persistence unit. It is defined in code, because a `persistence.xml` in the jar would make a host's
/// `@PersistenceContext` without a `unitName` ambiguous.
final class InboxPersistenceUnitInfo implements PersistenceUnitInfo {
    /// Unique, because EclipseLink caches persistence units by name for the whole server.
    private final String unitName = "cauril-" + UUID.randomUUID();

    private final DataSource dataSource;

    InboxPersistenceUnitInfo(DataSource dataSource) {
        this.dataSource = dataSource;
    }

    @Override
    public Properties getProperties() {
        Properties properties = new Properties();
        properties.setProperty("eclipselink.weaving", "false");
        properties.setProperty("hibernate.archive.scanner", "org.hibernate.boot.archive.scan.internal.DisabledScanner");
        return properties;
    }

    @Override
    public void addTransformer(ClassTransformer transformer) {}

    /// Implements a method of Jakarta Persistence 3.2, which Jakarta EE 11 servers call.
    public @Nullable String getScopeAnnotationName() {
        return null;
    }

    /// Implements a method of Jakarta Persistence 3.2, which Jakarta EE 11 servers call.
    public List<String> getQualifierAnnotationNames() {
        return List.of();
    }

    @Override
    public String getPersistenceUnitName() {
        return unitName;
    }

    @Override
    public @Nullable String getPersistenceProviderClassName() {
        return null;
    }

    @Override
    public PersistenceUnitTransactionType getTransactionType() {
        return PersistenceUnitTransactionType.RESOURCE_LOCAL;
    }

    @Override
    public @Nullable DataSource getJtaDataSource() {
        return null;
    }

    @Override
    public DataSource getNonJtaDataSource() {
        return dataSource;
    }

    @Override
    public List<String> getMappingFileNames() {
        return List.of();
    }

    @Override
    public List<URL> getJarFileUrls() {
        return List.of();
    }

    @Override
    public URL getPersistenceUnitRootUrl() {
        return EventEntity.class.getProtectionDomain().getCodeSource().getLocation();
    }

    @Override
    public List<String> getManagedClassNames() {
        return List.of(EventEntity.class.getName());
    }

    @Override
    public boolean excludeUnlistedClasses() {
        return true;
    }

    @Override
    public SharedCacheMode getSharedCacheMode() {
        return SharedCacheMode.NONE;
    }

    @Override
    public ValidationMode getValidationMode() {
        return ValidationMode.NONE;
    }

    @Override
    public String getPersistenceXMLSchemaVersion() {
        return "3.0";
    }

    @Override
    public ClassLoader getClassLoader() {
        return EventEntity.class.getClassLoader();
    }

    @Override
    public ClassLoader getNewTempClassLoader() {
        return getClassLoader();
    }
}
