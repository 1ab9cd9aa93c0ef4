package dev.stoker.scan.rules;

import dev.stoker.core.KindIds;
import dev.stoker.scan.dataflow.AccessPathFormat;
import dev.stoker.scan.dataflow.AnalysisContext;
import dev.stoker.scan.dataflow.CacheCallSite;
import dev.stoker.scan.dataflow.CacheFlowInterpreter;
import dev.stoker.scan.dataflow.UnreleasedCache;
import dev.stoker.scan.ir.Expr;
import dev.stoker.scan.ir.Expr.Call;
import dev.stoker.scan.ir.ExprFactory;
import dev.stoker.scan.ir.LoweredFile;
import dev.stoker.scan.ir.Routine;
import dev.stoker.scan.ir.SparkApiClassifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Reports {@code cache-leak} for a cached field that its class's release method does not release.
 */
final class UnreleasedCachedFieldRule {
  private static final Pattern RELEASE_METHOD_NAME =
      Pattern.compile("unpersist|uncache|release|dispose|close|clean_?[uU]p");

  private final LoweredFile loweredFile;
  private final Map<Routine, List<Routine>> releaseMethodsByClass = new HashMap<>();

  /**
   * The identifiers in functions that call a Spark release method but are not release methods
   * themselves.
   */
  private final Set<String> wordsInOtherReleasingFunctions = new HashSet<>();

  UnreleasedCachedFieldRule(LoweredFile loweredFile) {
    this.loweredFile = loweredFile;
    for (Routine routine : loweredFile.getRoutines()) {
      Routine declaringClass = routine.parent;
      if (!routine.isFunction()) {
        continue;
      }
      if (declaringClass != null
          && declaringClass.category == Routine.Category.CLASS
          && isReleaseMethod(routine)) {
        releaseMethodsByClass
            .computeIfAbsent(declaringClass, key -> new ArrayList<>())
            .add(routine);
      } else if (routine.containsAnyWord(SparkApiClassifier.RELEASE_METHODS)) {
        wordsInOtherReleasingFunctions.addAll(routine.getWords());
      }
    }
  }

  private static boolean isReleaseMethod(Routine function) {
    return RELEASE_METHOD_NAME.matcher(function.name).matches()
        && function.parameters.stream()
            .allMatch(
                parameter ->
                    parameter.name().equals("blocking")
                        || parameter.type().matches("[bB]ool(ean)?"));
  }

  /**
   * Returns a violation if {@code method} stores {@code cache} in a field that is never released.
   */
  Optional<RuleViolation> findViolation(Routine method, UnreleasedCache cache) {
    Routine declaringClass = method.category == Routine.Category.CLASS ? method : method.parent;
    List<Routine> releaseMethods = releaseMethodsByClass.getOrDefault(declaringClass, List.of());
    if (releaseMethods.isEmpty()) {
      return Optional.empty();
    }
    UnreleasedCache fieldCache =
        cache
            .withoutMatchingVariables(path -> !AccessPathFormat.isFieldPath(path))
            .withPathConditions(Map.of());
    Optional<String> field =
        fieldCache.relations().keySet().stream()
            .filter(path -> fieldCache.getVariableRelation(path).allowsCacheRelease())
            .sorted()
            .findFirst();
    if (field.isEmpty()
        || fieldCache.isReleasableThroughMatchingVariable(
            AccessPathFormat.EXTERNAL_OWNER_PATH::equals)) {
      return Optional.empty();
    }
    // Every unpersist() overload must release what cache() or persist() cached. For other caches,
    // one release anywhere in the file is enough.
    boolean isCacheMethod = SparkApiClassifier.CACHE_METHODS.contains(method.name);
    List<Routine> nonReleasingMethods =
        releaseMethods.stream()
            .filter(candidate -> !mayMethodReleaseCache(candidate, fieldCache))
            .toList();
    boolean neverReleased =
        nonReleasingMethods.size() == releaseMethods.size()
            && !fieldCache.isReleasableThroughMatchingVariable(
                path ->
                    wordsInOtherReleasingFunctions.contains(AccessPathFormat.getLastSegment(path)));
    return nonReleasingMethods.stream()
        .filter(candidate -> neverReleased || (isCacheMethod && candidate.name.equals("unpersist")))
        .findFirst()
        .map(releaseMethod -> createViolation(cache.site(), field.get(), releaseMethod));
  }

  private boolean mayMethodReleaseCache(Routine releaseMethod, UnreleasedCache cache) {
    if (releaseMethod.syntaxErrorLine > 0
        || releaseMethod.getBody().findSubexpressionsOfType(Call.class).stream()
            .anyMatch(call -> delegatesToUnknownCode(call, releaseMethod))) {
      return true;
    }
    AnalysisContext context = new AnalysisContext(loweredFile, releaseMethod);
    releaseMethod.parameters.forEach(parameter -> context.scope.declareParameter(parameter.name()));
    context.state = context.state.withAddedCache(cache);
    boolean returnsNormally =
        new CacheFlowInterpreter(context)
            .interpretFunction().stream().anyMatch(exit -> !exit.state().isUnreachable());
    return !returnsNormally || context.cacheUsage.getSitesReleasedSince(0).contains(cache.site());
  }

  /** Whether {@code call} may delegate the release to code outside this file. */
  private boolean delegatesToUnknownCode(Call call, Routine releaseMethod) {
    return call.arguments().contains(ExprFactory.THIS)
        || (call.getChainRoot() instanceof Call root && root.name().equals("super"))
        || ((call.receiver() == null || call.receiver().equals(ExprFactory.THIS))
            && (call.name().equals("close")
                || SparkApiClassifier.RELEASE_FUNCTION_NAME.matcher(call.name()).matches())
            && loweredFile
                .findLocalCallee(call, releaseMethod)
                .filter(callee -> callee != releaseMethod)
                .isEmpty());
  }

  private RuleViolation createViolation(CacheCallSite site, String field, Routine releaseMethod) {
    String message =
        field.substring(AccessPathFormat.THIS.length() + 1)
            + " is cached, and "
            + releaseMethod.getDisplayName()
            + " at line "
            + loweredFile.source.getLineNumber(releaseMethod.startOffset)
            + " does not release it.";
    Expr.SourcePosition methodPosition =
        new Expr.SourcePosition(releaseMethod.startOffset, releaseMethod.startOffset);
    String fix = "Call unpersist() on it in " + releaseMethod.getDisplayName() + ".";
    return new RuleViolation(
        KindIds.CACHE_LEAK, site.routine(), site.position(), message, methodPosition, fix);
  }
}
