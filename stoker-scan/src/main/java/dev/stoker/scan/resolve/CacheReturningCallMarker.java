package dev.stoker.scan.resolve;

import dev.stoker.scan.ir.Expr;
import dev.stoker.scan.ir.Expr.Block;
import dev.stoker.scan.ir.Expr.Call;
import dev.stoker.scan.ir.LoweredFile;
import dev.stoker.scan.ir.Routine;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Marks the calls in one file that receive a cached DataFrame from a function in another file. */
public final class CacheReturningCallMarker {
  /** Code inside these assertions is expected to throw, so it returns no cache. */
  private static final Pattern EXCEPTION_ASSERTION =
      Pattern.compile(
          "intercept|raises|assertRaises\\w*|assertThrows\\w*|expectThrows|catchThrowable\\w*"
              + "|\\w*[tT]hrownBy|assertThatCode");

  private final FileDeclarations file;
  private final ProjectIndex projectIndex;
  private final CallResolver callResolver;

  private CacheReturningCallMarker(FileDeclarations file, ProjectIndex projectIndex) {
    this.file = file;
    this.projectIndex = projectIndex;
    this.callResolver = new CallResolver(projectIndex);
  }

  public static void markCacheReturningCalls(
      Path path, LoweredFile loweredFile, ProjectIndex projectIndex) {
    CacheReturningCallMarker marker =
        new CacheReturningCallMarker(new FileDeclarations(path, loweredFile), projectIndex);
    loweredFile.forEachMatchingRoutine(
        routine ->
            routine.getWords().stream().anyMatch(projectIndex::hasCacheReturningFunctionNamed),
        routine -> marker.markCallsInExpression(routine.getBody(), routine));
    loweredFile.updateCachingFunctionNames();
  }

  private void markCallsInExpression(Expr expr, Routine routine) {
    if (expectsException(expr) || isWithRaisesBlock(expr)) {
      return;
    }
    expr.getChildren().forEach(child -> markCallsInExpression(child, routine));
    if (expr instanceof Call call && projectIndex.hasCacheReturningFunctionNamed(call.name())) {
      callResolver
          .resolveCallee(call, file, routine)
          .flatMap(callee -> callee.findCacheReturningFunction(projectIndex))
          .filter(callee -> !callee.file().equals(file.path))
          .ifPresent(callee -> file.loweredFile.markCallAsReturningCache(call, callee, routine));
    }
  }

  private static boolean expectsException(Expr expr) {
    Expr value = expr instanceof Expr.Assignment assignment ? assignment.value() : expr;
    return value instanceof Call call && EXCEPTION_ASSERTION.matcher(call.name()).matches();
  }

  /** Matches Python's {@code with raises(...):}, which is lowered to a call followed by a try. */
  private static boolean isWithRaisesBlock(Expr expr) {
    List<Expr> statements = expr instanceof Block block ? block.statements() : List.of();
    return statements.size() == 2
        && expectsException(statements.get(0))
        && statements.get(1) instanceof Expr.Try;
  }
}
