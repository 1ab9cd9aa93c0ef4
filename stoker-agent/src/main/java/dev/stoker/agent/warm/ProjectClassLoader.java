package dev.stoker.agent.warm;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Loads one run's classes, except those of {@link KeptLibraries}. Its parent is the application
 * class loader, which has the run's whole class path and so finds every resource in stock's order.
 */
final class ProjectClassLoader extends URLClassLoader {
  /** Spark and JUnit look up their services again for each use. */
  private static final Pattern UNCACHED_SERVICE =
      Pattern.compile("org\\.(apache\\.spark|junit)\\..*");

  private static final String SERVICES_DIRECTORY = "META-INF/services/";

  static {
    registerAsParallelCapable();
  }

  private final KeptLibraries keptLibraries;
  private final Set<String> requestedClasses = ConcurrentHashMap.newKeySet();
  private final Set<String> providedServices = new HashSet<>();

  /** The run's class files. A lookup by URL would follow a manifest's Class-Path to kept jars. */
  private final Map<String, Set<String>> classFilesByPackage = new HashMap<>();

  /** For the packages that a kept library also has classes in. */
  private final Map<String, Boolean> isOwnSplitPackage = new ConcurrentHashMap<>();

  ProjectClassLoader(List<File> classPath, KeptLibraries keptLibraries, ClassLoader parent)
      throws IOException {
    super(new URL[0], parent);
    this.keptLibraries = keptLibraries;
    for (File entry : classPath) {
      if (!keptLibraries.containsJar(entry)) {
        addURL(entry.toURI().toURL());
        listFiles(entry).forEach(this::indexFile);
      }
    }
  }

  /** Whether {@code loader} is the loader of a run, or descends from one. */
  static boolean isOrDescendsFromProjectLoader(@Nullable ClassLoader loader) {
    return loader != null
        && (loader instanceof ProjectClassLoader
            || isOrDescendsFromProjectLoader(loader.getParent()));
  }

  /** Whether this loader, and not its parent, must define the class {@code name}. */
  boolean ownsClass(String name) {
    String file = name.replace('.', '/') + ".class";
    String packageName = KeptLibraries.getPackage(file);
    if (!hasClassFile(file) || ClassLoader.getPlatformClassLoader().getResource(file) != null) {
      return false;
    } else if (!keptLibraries.containsPackage(packageName)) {
      return true;
    }
    // Not computeIfAbsent, since the decision loads classes.
    Boolean isOwn = isOwnSplitPackage.get(packageName);
    if (isOwn == null) {
      isOwn =
          classFilesByPackage.getOrDefault(packageName, Set.of()).stream()
              .noneMatch(this::needsParentLoader);
      isOwnSplitPackage.put(packageName, isOwn);
    }
    return isOwn;
  }

  /** Returns a loaded class that a kept library or the JDK may have registered as a service. */
  Optional<String> findLoadedServiceProvider() {
    for (String name : requestedClasses) {
      Class<?> type = findLoadedClass(name);
      if (type != null
          && type.getClassLoader() == this
          && !type.isInterface()
          && implementsKeptService(type)) {
        return Optional.of(name);
      }
    }
    return Optional.empty();
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!ownsClass(name)) {
      return getParent().loadClass(name);
    }
    requestedClasses.add(name);
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : findClass(name);
    }
  }

  @Override
  public @Nullable URL findResource(String name) {
    return null;
  }

  @Override
  public Enumeration<URL> findResources(String name) {
    return Collections.emptyEnumeration();
  }

  /** Surefire calls this on the loader that, on stock, also defines the libraries. */
  @Override
  public void setDefaultAssertionStatus(boolean enabled) {
    super.setDefaultAssertionStatus(enabled);
    getParent().setDefaultAssertionStatus(enabled);
  }

  private static List<String> listFiles(File entry) throws IOException {
    if (entry.isFile()) {
      // Maven puts a dependency of any type on the class path.
      return entry.getName().matches(".*\\.(jar|zip)")
          ? KeptLibraries.listJarFiles(entry)
          : List.of();
    }
    try (Stream<Path> files = Files.walk(entry.toPath(), FileVisitOption.FOLLOW_LINKS)) {
      return files.map(file -> entry.toPath().relativize(file).toString()).toList();
    }
  }

  private void indexFile(String file) {
    String packageName = KeptLibraries.getPackage(file);
    if (file.startsWith(SERVICES_DIRECTORY)) {
      providedServices.add(file.substring(SERVICES_DIRECTORY.length()));
    } else if (file.endsWith(".class") && !file.endsWith("module-info.class")) {
      classFilesByPackage.computeIfAbsent(packageName, key -> new HashSet<>()).add(file);
    }
  }

  private boolean hasClassFile(String classFile) {
    return classFilesByPackage
        .getOrDefault(KeptLibraries.getPackage(classFile), Set.of())
        .contains(classFile);
  }

  /** The parent selects between duplicates, in class path order, and has package access. */
  private boolean needsParentLoader(String classFile) {
    try (InputStream input = getParent().getResourceAsStream(classFile)) {
      return input == null
          || Collections.list(getParent().getResources(classFile)).size() > 1
          || PackageAccessAnalyzer.needsPackageAccess(input.readAllBytes(), this::findLibraryClass);
    } catch (IOException | LinkageError | IllegalArgumentException unreadable) {
      return true;
    }
  }

  private @Nullable Class<?> findLibraryClass(String internalName) {
    try {
      return hasClassFile(internalName + ".class")
          ? null
          : getParent().loadClass(internalName.replace('/', '.'));
    } catch (ClassNotFoundException absent) {
      return null;
    }
  }

  private boolean implementsKeptService(@Nullable Class<?> supertype) {
    if (supertype == null || supertype == Object.class) {
      return false;
    }
    return (supertype.getClassLoader() != this && hasOwnProviderFile(supertype.getName()))
        || implementsKeptService(supertype.getSuperclass())
        || Stream.of(supertype.getInterfaces()).anyMatch(type -> implementsKeptService(type));
  }

  private boolean hasOwnProviderFile(String serviceName) {
    return !UNCACHED_SERVICE.matcher(serviceName).matches()
        && providedServices.contains(serviceName);
  }
}
