package cauril.webhooks.internal.boot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A file or an archive of a WildFly deployment. No standard API lists the modules of an EAR, so this class calls the
/// public methods of `org.jboss.vfs.VirtualFile` by reflection.
record VirtualFile(Object delegate) {
    /// Opens a `vfs:` URL that denotes a directory or an archive.
    static VirtualFile openDirectory(URL url) {
        try {
            return new VirtualFile(url.getContent());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String getName() {
        return (String) Objects.requireNonNull(invokeMethod("getName"));
    }

    private String getPath() {
        return (String) Objects.requireNonNull(invokeMethod("getPathName"));
    }

    boolean exists() {
        return Boolean.TRUE.equals(invokeMethod("exists"));
    }

    /// Returns the nearest enclosing file whose name ends with `suffix`.
    Optional<VirtualFile> findAncestor(String suffix) {
        return Optional.ofNullable(invokeMethod("getParent"))
                .map(VirtualFile::new)
                .flatMap(parent ->
                        parent.getName().endsWith(suffix) ? Optional.of(parent) : parent.findAncestor(suffix));
    }

    VirtualFile resolvePath(String relativePath) {
        return new VirtualFile(Objects.requireNonNull(invokeMethod("getChild", relativePath)));
    }

    /// Returns an empty stream unless this is a directory or a mounted archive.
    Stream<VirtualFile> listChildren() {
        return ((List<?>) Objects.requireNonNull(invokeMethod("getChildren")))
                .stream().map(VirtualFile::new);
    }

    /// Returns all files and directories below this one.
    Stream<VirtualFile> listDescendants() {
        return listChildren().flatMap(child -> Stream.concat(Stream.of(child), child.listDescendants()));
    }

    /// Returns the path of this file relative to `ancestor`.
    String getRelativePath(VirtualFile ancestor) {
        return getPath().substring(ancestor.getPath().length() + 1);
    }

    /// Returns one character per byte.
    String readLatin1Text() {
        try (var input = (InputStream) Objects.requireNonNull(invokeMethod("openStream"))) {
            return new String(input.readAllBytes(), ISO_8859_1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private @Nullable Object invokeMethod(String name, String... arguments) {
        try {
            Class<?>[] parameterTypes =
                    Stream.of(arguments).map(_ -> String.class).toArray(Class<?>[]::new);
            return delegate.getClass().getMethod(name, parameterTypes).invoke(delegate, (Object[]) arguments);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Could not call VirtualFile." + name + " on " + delegate, e);
        }
    }
}
