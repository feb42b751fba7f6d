package cauril.webhooks;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.methods;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import cauril.webhooks.internal.store.jdbc.SqlSession;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final JavaClasses MAIN_CLASSES = new ClassFileImporter().importPath("target/classes");

    @Test
    void packagesHaveNoCycles() {
        slices().matching("cauril.(**)").should().beFreeOfCycles().check(MAIN_CLASSES);
    }

    @ParameterizedTest
    @CsvSource({
        "receive, boot",
        "admin, boot",
        "dispatch, boot",
        "worker, dispatch boot",
        "observer, worker boot",
        "store.dialect, store",
        "store.jdbc, store admin.service boot"
    })
    void packageIsUsedOnlyByAllowedPackages(String packageName, String allowedPackages) {
        classes()
                .that()
                .resideInAnyPackage(toInternalPatterns(packageName))
                .should()
                .onlyHaveDependentClassesThat()
                .resideInAnyPackage(toInternalPatterns(packageName + " " + allowedPackages))
                .check(MAIN_CLASSES);
    }

    @Test
    void onlyStoreUsesJdbcAndJpa() {
        noClasses()
                .that()
                .resideOutsideOfPackages("..internal.store..", "..demo..")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "java\\.sql\\.(Connection|\\w*Statement|ResultSet)|jakarta\\.persistence\\.Entity\\w*")
                .check(MAIN_CLASSES);
    }

    /// Other packages only pass a session on.
    @Test
    void onlyStoreCallsSqlSession() {
        methods()
                .that()
                .areDeclaredIn(SqlSession.class)
                .should()
                .onlyBeCalled()
                .byClassesThat(resideInAPackage("..internal.store.."))
                .check(MAIN_CLASSES);
    }

    @Test
    void schedulingReadsTimeOnlyFromTimeSource() {
        noClasses()
                .that()
                .resideInAnyPackage(toInternalPatterns("dispatch worker"))
                .should()
                .callMethod(System.class, "nanoTime")
                .check(MAIN_CLASSES);
    }

    @Test
    void signaturePackageDependsOnlyOnJdk() {
        noClasses()
                .that()
                .resideInAPackage("..signature..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("jakarta..", "..internal..")
                .check(MAIN_CLASSES);
    }

    @Test
    void libraryUsesNoClassThatItsJarExcludes() {
        noClasses()
                .that()
                .resideOutsideOfPackages("..cli..", "..demo..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "..cli..",
                        "..demo..",
                        "picocli..",
                        "org.eclipse.yasson..",
                        "org.eclipse.parsson..",
                        "org.postgresql..",
                        "org.mariadb..",
                        "org.hsqldb..")
                .check(MAIN_CLASSES);
    }

    private static String[] toInternalPatterns(String packageNames) {
        return Stream.of(packageNames.split(" "))
                .map(name -> "cauril.webhooks.internal." + name + "..")
                .toArray(String[]::new);
    }
}
