package dev.stoker.scan;

import dev.stoker.core.Finding;
import dev.stoker.core.Redaction;
import dev.stoker.core.UsageException;
import dev.stoker.scan.ir.CacheReturningFunction;
import dev.stoker.scan.resolve.CallerFileSelector;
import dev.stoker.scan.resolve.FileWordIndex;
import dev.stoker.scan.resolve.ProjectIndex;
import dev.stoker.scan.syntax.SourceLanguage;
import dev.stoker.scan.syntax.SourceText;
import dev.stoker.scan.syntax.SyntaxTreeCache;
import dev.stoker.scan.syntax.UnscannableFileException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds cache and session errors in Java, Scala and Python source. */
public final class SourceScanner {
  /** Sized for the maximum syntax depth. The JVM commits only the pages that a thread uses. */
  private static final long WORKER_STACK_BYTES = 256L << 20;

  private static final int MAX_CROSS_FILE_DEPTH = 4;

  /**
   * @param findings ordered by file and line
   * @param inputErrors one message for each input that could not be scanned completely
   * @param warnings one message for each suppression comment with an unknown kind
   * @param fileCount the number of source files selected
   */
  public record ScanResult(
      List<Finding> findings, List<String> inputErrors, List<String> warnings, int fileCount) {}

  private final Path workingDirectory;
  private final SyntaxTreeCache treeCache = new SyntaxTreeCache();
  private final ExecutorService executor =
      Executors.newFixedThreadPool(
          Runtime.getRuntime().availableProcessors(),
          task -> new Thread(null, task, "stoker-scan", WORKER_STACK_BYTES));
  private final List<String> problems = new ArrayList<>();

  /** Maps each file to whether the caller passed it explicitly, not through a directory. */
  private final Map<Path, Boolean> isExplicitByFile = new LinkedHashMap<>();

  private SourceScanner(Path workingDirectory) {
    this.workingDirectory = workingDirectory.toAbsolutePath().normalize();
  }

  /**
   * Scans the files in {@code paths}, and the source files under its directories that Git does not
   * ignore.
   *
   * @param workingDirectory the base of {@code paths} and of the paths in the result
   */
  public static ScanResult scanPaths(List<Path> paths, Path workingDirectory) {
    SourceScanner scan = new SourceScanner(workingDirectory);
    paths.forEach(scan::addSourceFilesAtPath);
    return scan.scanAllFiles();
  }

  private void addSourceFilesAtPath(Path inputPath) {
    Path path = workingDirectory.resolve(inputPath).normalize();
    if (Files.isDirectory(path)) {
      SourceFileFinder.findSourceFiles(
              path, (unreadablePath, cause) -> problems.add(formatReadError(unreadablePath, cause)))
          .forEach(file -> isExplicitByFile.putIfAbsent(file, false));
    } else if (!Files.exists(path)) {
      problems.add(getDisplayPath(path) + " does not exist.");
    } else if (SourceLanguage.fromFileName(path).isEmpty() || !Files.isRegularFile(path)) {
      problems.add(getDisplayPath(path) + " is not a .java, .scala or .py file.");
    } else {
      isExplicitByFile.put(path, true);
    }
  }

  private ScanResult scanAllFiles() {
    List<SingleFileScan> scans;
    try {
      scans =
          rescanCallersOfCachingFunctions(
              mapInParallel(List.copyOf(isExplicitByFile.keySet()), file -> scanFile(file, null)));
    } finally {
      executor.shutdownNow();
    }
    // Not in the finally block: after an exception a worker may still be copying a tree, so the
    // garbage collector frees them.
    treeCache.close();
    scans.forEach(scan -> problems.addAll(scan.problems));
    return new ScanResult(
        scans.stream().flatMap(new TestSetupFindingFilter(scans)::filterFindings).toList(),
        problems.stream().map(Redaction::clean).toList(),
        scans.stream().flatMap(scan -> scan.warnings.stream()).map(Redaction::clean).toList(),
        isExplicitByFile.size());
  }

  /**
   * Rescans the files that may call a cache-returning function, up to {@link #MAX_CROSS_FILE_DEPTH}
   * calls away.
   */
  private List<SingleFileScan> rescanCallersOfCachingFunctions(List<SingleFileScan> initialScans) {
    if (initialScans.stream().allMatch(scan -> scan.cacheReturningFunctions.isEmpty())) {
      return initialScans;
    }
    Map<Path, SingleFileScan> scans = new LinkedHashMap<>();
    initialScans.forEach(scan -> scans.put(scan.file, scan));
    List<FileWordIndex> wordIndexes =
        initialScans.stream().flatMap(scan -> Stream.ofNullable(scan.wordIndex)).toList();
    ProjectIndex projectIndex = new ProjectIndex(wordIndexes, treeCache);
    Set<CacheReturningFunction> indexedFunctions = new HashSet<>();
    List<SingleFileScan> latestScans = initialScans;
    for (int depth = 0; depth < MAX_CROSS_FILE_DEPTH; depth++) {
      List<CacheReturningFunction> newFunctions =
          latestScans.stream()
              .flatMap(scan -> scan.cacheReturningFunctions.stream())
              .filter(indexedFunctions::add)
              .toList();
      CallerFileSelector callerSelector = new CallerFileSelector(newFunctions);
      mapInParallel(
              wordIndexes.stream().filter(callerSelector::mentionsClassOfCachingMethod).toList(),
              wordIndex -> projectIndex.getOrParseFileDeclarations(wordIndex.path))
          .forEach(
              declarations ->
                  declarations.ifPresent(callerSelector::indexSubclassesAndTypedMembers));
      newFunctions.stream()
          .filter(function -> !callerSelector.isOverridden(function))
          .forEach(projectIndex::addCacheReturningFunction);
      List<FileWordIndex> callerFiles =
          newFunctions.isEmpty()
              ? List.of()
              : wordIndexes.stream().filter(callerSelector::mayCallCacheReturningFunction).toList();
      latestScans = mapInParallel(callerFiles, wordIndex -> scanFile(wordIndex.path, projectIndex));
      latestScans.forEach(scan -> scans.put(scan.file, scan));
    }
    return List.copyOf(scans.values());
  }

  private <T, R> List<R> mapInParallel(List<T> inputs, Function<T, R> task) {
    try {
      List<Future<R>> futures = new ArrayList<>();
      inputs.forEach(input -> futures.add(executor.submit(() -> task.apply(input))));
      List<R> results = new ArrayList<>();
      for (Future<R> result : futures) {
        results.add(result.get());
      }
      return results;
    } catch (ExecutionException e) {
      throw e.getCause() instanceof UsageException usage ? usage : new IllegalStateException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  private SingleFileScan scanFile(Path file, @Nullable ProjectIndex projectIndex) {
    SingleFileScan scan = new SingleFileScan(file);
    boolean isExplicit = isExplicitByFile.getOrDefault(file, false);
    try {
      SourceText source =
          SourceText.read(
              file, getDisplayPath(file), SourceLanguage.fromFileName(file).orElseThrow());
      scan.baseTypeNames.addAll(ParsePrefilter.findBaseTypeNames(source));
      scan.wordIndex = projectIndex == null ? new FileWordIndex(file, source) : null;
      if (isExplicit && source.latin1Text.isBlank()) {
        throw new UnscannableFileException("is empty");
      } else if (isExplicit || projectIndex != null || ParsePrefilter.mayHaveFindings(source)) {
        scan.scanSource(source, treeCache, projectIndex);
      }
    } catch (UnscannableFileException e) {
      scan.problems.add(getDisplayPath(file) + " " + e.getMessage() + ".");
    } catch (IOException e) {
      scan.problems.add(formatReadError(file, e));
    }
    return scan;
  }

  private String formatReadError(Path path, IOException cause) {
    String reason =
        cause instanceof AccessDeniedException ? "permission denied" : cause.getMessage();
    return getDisplayPath(path) + " cannot be read: " + reason + ".";
  }

  private String getDisplayPath(Path path) {
    return path.equals(workingDirectory)
        ? "."
        : Redaction.clean(SourceText.toPortablePath(workingDirectory.relativize(path)));
  }
}
