package dev.stoker.scan.syntax;

import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Caches the trees of the first 4 MB of source, because cross-file analysis parses files again. */
public final class SyntaxTreeCache implements AutoCloseable {
  private final AtomicLong remainingBytes = new AtomicLong(4 << 20);
  private final Map<Path, SyntaxTree> treesByFile = new ConcurrentHashMap<>();

  /** Returns a tree that only the calling thread may use. The caller must close it. */
  public SyntaxTree parseOrCopyCachedTree(Path file, SourceText source) {
    SyntaxTree cachedTree = treesByFile.get(file);
    if (cachedTree != null && cachedTree.source.latin1Text.equals(source.latin1Text)) {
      return cachedTree.copy(source);
    }
    SyntaxTree tree = new SyntaxTree(source);
    if (remainingBytes.addAndGet(-source.bytes.length) >= 0) {
      treesByFile.computeIfAbsent(file, key -> tree.copy(source));
    }
    return tree;
  }

  @Override
  public void close() {
    treesByFile.values().parallelStream().forEach(SyntaxTree::close);
  }
}
