package cauril.webhooks.internal.boot;

import cauril.webhooks.internal.config.ConfigurationException;
import jakarta.enterprise.event.Observes;
import java.security.CodeSource;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// The WildFly EAR that contains the library. If the jar is in the EAR's `lib/`, the server starts the library in
/// every WAR, concurrently. Each WAR derives the same receiver from the EAR's files.
record EarLayout(VirtualFile root) {
    private static final String LIBRARY_CLASS_FILE = "cauril/webhooks/CaurilEvent.class";
    private static final Pattern SETTING_LINE = Pattern.compile("(?m)^\\h*(%[\\w-]+\\.)?cauril\\.webhook\\.");
    private static final List<String> CONFIG_PATHS = List.of(
            "WEB-INF/classes/META-INF/microprofile-config.properties", "META-INF/microprofile-config.properties");

    /// Returns an empty result unless the library is in an EAR on WildFly.
    static Optional<EarLayout> findEar() {
        return Optional.ofNullable(EarLayout.class.getProtectionDomain().getCodeSource())
                .map(CodeSource::getLocation)
                .filter(url -> url.getProtocol().equals("vfs"))
                .flatMap(url -> VirtualFile.openDirectory(url).findAncestor(".ear"))
                .map(EarLayout::new);
    }

    /// Returns false if another WAR of this EAR receives the webhooks.
    ///
    /// @throws ConfigurationException if the EAR's packaging is invalid
    boolean isReceivingWar(ClassLoader warClassLoader) {
        requireSingleCopy();
        // WildFly names the class loader of a WAR `deployment.EAR.WAR`.
        return warClassLoader.equals(EarLayout.class.getClassLoader())
                || String.valueOf(warClassLoader.getName()).endsWith(".ear." + selectReceivingWar());
    }

    /// Returns the classes of the EJB jars that refer to `@Observes` and to this library. The servlet container's
    /// class scan omits those jars, so an observer that is not a bean would be skipped without an error.
    Stream<Class<?>> findObserverClasses(ClassLoader warClassLoader) {
        return root.listChildren()
                .filter(EarLayout::isJar)
                .flatMap(jar -> jar.listDescendants()
                        .filter(file -> file.getName().endsWith(".class") && mayDeclareObserver(file.readLatin1Text()))
                        .map(file -> file.getRelativePath(jar)))
                .map(path -> path.replaceFirst("\\.class$", "").replace('/', '.'))
                .flatMap(className -> loadClass(className, warClassLoader).stream());
    }

    private void requireSingleCopy() {
        List<String> copies = root.listChildren()
                .flatMap(child -> isJar(child)
                        ? Stream.of(child)
                        : (isWar(child) ? child.resolvePath("WEB-INF/lib") : child).listChildren())
                .filter(file ->
                        isJar(file) && file.resolvePath(LIBRARY_CLASS_FILE).exists())
                .map(jar -> jar.getRelativePath(root))
                .sorted()
                .toList();
        if (copies.size() > 1) {
            throw new ConfigurationException(root.getName() + " contains the Cauril library " + copies.size()
                    + " times: " + String.join(", ", copies) + ". Keep only one, in the EAR's lib/. In Maven, give the"
                    + " dependency the scope provided in each WAR.");
        }
    }

    private String selectReceivingWar() {
        List<VirtualFile> wars = root.listChildren().filter(EarLayout::isWar).toList();
        List<VirtualFile> candidates = wars.size() == 1
                ? wars
                : wars.stream().filter(EarLayout::hasOwnSettings).toList();
        if (candidates.size() == 1) {
            return candidates.getFirst().getName();
        }
        throw new ConfigurationException("Exactly one WAR of " + root.getName()
                + " must receive Cauril's webhooks, but "
                + (candidates.isEmpty() ? "none of " + listNames(wars) : "each of " + listNames(candidates))
                + " has a cauril.webhook setting. Set cauril.webhook.datasource in " + CONFIG_PATHS.getFirst()
                + " of the receiving WAR, and no such setting in the other WARs.");
    }

    private static List<String> listNames(List<VirtualFile> files) {
        return files.stream().map(VirtualFile::getName).sorted().toList();
    }

    private static boolean hasOwnSettings(VirtualFile war) {
        return CONFIG_PATHS.stream()
                .map(war::resolvePath)
                .anyMatch(file -> file.exists()
                        && SETTING_LINE.matcher(file.readLatin1Text()).find());
    }

    private static boolean mayDeclareObserver(String classFile) {
        return classFile.contains(Observes.class.descriptorString()) && classFile.contains("Lcauril/webhooks/");
    }

    /// Returns an empty result for a class of an isolated module.
    private static Optional<Class<?>> loadClass(String name, ClassLoader classLoader) {
        try {
            return Optional.of(classLoader.loadClass(name));
        } catch (ClassNotFoundException | LinkageError _) {
            return Optional.empty();
        }
    }

    private static boolean isJar(VirtualFile file) {
        return file.getName().endsWith(".jar");
    }

    private static boolean isWar(VirtualFile file) {
        return file.getName().endsWith(".war");
    }
}
