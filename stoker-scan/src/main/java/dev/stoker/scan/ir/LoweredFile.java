package dev.stoker.scan.ir;

import dev.stoker.scan.ir.Expr.Assignment;
import dev.stoker.scan.ir.Expr.Call;
import dev.stoker.scan.ir.Expr.Identifier;
import dev.stoker.scan.syntax.SourceText;
import dev.stoker.scan.syntax.SyntaxTree;
import dev.stoker.scan.syntax.UnscannableFileException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The routines of one file, the calls between them, and the file's analysis step budget. */
public final class LoweredFile {
  public static final int MAX_UNRELEASED_CACHES = 1000;
  private static final long BASE_STEP_BUDGET = 2_000_000;
  private static final long STEP_BUDGET_PER_BYTE = 10;

  public final SourceText source;

  /** Lowering a body appends its nested routines, so loops over this list must use an index. */
  private final List<Routine> routines;

  private final Map<String, List<Routine>> classesByName = new HashMap<>();
  private final Set<String> cachingFunctionNames = new HashSet<>(SparkApiClassifier.CACHE_METHODS);
  private final Map<String, ValueType> fieldTypes = new HashMap<>();
  private final IdentityHashMap<Call, CacheReturningFunction> cacheReturningCallees =
      new IdentityHashMap<>();
  private final Set<Routine> routinesWithCachedCalls = new HashSet<>();
  private final long stepBudget;
  private long remainingSteps;

  public LoweredFile(SyntaxTree tree) {
    this.source = tree.source;
    this.routines = SyntaxLowering.forSource(source).lowerFile(tree.getRoot());
    this.stepBudget = BASE_STEP_BUDGET + STEP_BUDGET_PER_BYTE * source.bytes.length;
    this.remainingSteps = stepBudget;
    updateCachingFunctionNames();
    forEachMatchingRoutine(
        routine -> routine.category == Routine.Category.CLASS,
        type -> classesByName.computeIfAbsent(type.name, name -> new ArrayList<>()).add(type));
    forEachMatchingRoutine(
        routine -> !routine.isFunction() && routine.category != Routine.Category.TEST,
        this::recordFieldTypes);
  }

  /** Records that {@code call} receives a cached DataFrame from {@code callee} in another file. */
  public void markCallAsReturningCache(Call call, CacheReturningFunction callee, Routine caller) {
    cacheReturningCallees.put(call, callee);
    routinesWithCachedCalls.add(caller);
    if (caller.isFunction()) {
      cachingFunctionNames.add(caller.name);
    }
  }

  /** Returns the function in another file that returns a cached DataFrame to {@code call}. */
  public Optional<CacheReturningFunction> findCacheReturningCallee(Call call) {
    return Optional.ofNullable(cacheReturningCallees.get(call));
  }

  /** Makes this usable after its tree is closed. Retains the bodies that type inference needs. */
  public void detachFromSyntaxTree() {
    for (int i = 0; i < routines.size(); i++) {
      Routine routine = routines.get(i);
      routine.detachFromSyntaxTree(
          routine.isFunction()
              && routine.syntaxErrorLine == 0
              && (routine.returnType.isEmpty() || routine.name.equals("__init__")));
    }
  }

  public List<Routine> getClassesNamed(String name) {
    return classesByName.getOrDefault(name, List.of());
  }

  public void updateCachingFunctionNames() {
    Map<String, List<String>> functionNamesByWord = new HashMap<>();
    for (Routine routine : routines) {
      if (routine.isFunction()) {
        routine
            .getWords()
            .forEach(
                word ->
                    functionNamesByWord
                        .computeIfAbsent(word, key -> new ArrayList<>())
                        .add(routine.name));
      }
    }
    Deque<String> pending = new ArrayDeque<>(cachingFunctionNames);
    while (!pending.isEmpty()) {
      functionNamesByWord.getOrDefault(pending.pop(), List.of()).stream()
          .filter(cachingFunctionNames::add)
          .forEach(pending::add);
    }
  }

  private void recordFieldTypes(Routine routine) {
    for (Assignment field : routine.getBody().findSubexpressionsOfType(Assignment.class)) {
      if (!field.declaredType().isEmpty()) {
        fieldTypes.put(
            "this." + field.target().toDottedName(), ValueType.fromTypeName(field.declaredType()));
      }
    }
  }

  public Map<String, ValueType> getFieldTypes() {
    return fieldTypes;
  }

  /**
   * Visits each routine that matches {@code filter} and has no syntax error, including nested ones.
   */
  public void forEachMatchingRoutine(Predicate<Routine> filter, Consumer<Routine> action) {
    for (int i = 0; i < routines.size(); i++) {
      Routine routine = routines.get(i);
      if (routine.syntaxErrorLine == 0 && filter.test(routine)) {
        action.accept(routine);
      }
    }
  }

  public List<Routine> getRoutines() {
    return List.copyOf(routines);
  }

  /** Whether {@code routine} may create a cache, directly or through a function in this file. */
  public boolean mayRoutineCreateCache(Routine routine) {
    return routinesWithCachedCalls.contains(routine)
        || routine.getWords().stream().anyMatch(cachingFunctionNames::contains);
  }

  /** Resolves {@code call} within this file, searching outward from {@code caller}. */
  public Optional<Routine> findLocalCallee(Call call, Routine caller) {
    Expr receiver = call.receiver();
    List<Routine> candidates = null;
    if (receiver == null || receiver.equals(ExprFactory.THIS)) {
      for (Routine owner = caller; owner != null && candidates == null; owner = owner.parent) {
        candidates = owner.functionsByName.get(call.name());
      }
    } else if (receiver instanceof Identifier owner) {
      candidates =
          getClassesNamed(owner.name()).stream()
              .flatMap(type -> type.functionsByName.getOrDefault(call.name(), List.of()).stream())
              .toList();
    }
    int argumentCount = call.arguments().size();
    return candidates == null
        ? Optional.empty()
        : candidates.stream()
            .min(Comparator.comparingInt(overload -> computeArityPenalty(overload, argumentCount)));
  }

  private static int computeArityPenalty(Routine overload, int argumentCount) {
    int extraParameterCount = overload.parameters.size() - argumentCount;
    return extraParameterCount >= 0 ? extraParameterCount : 100 - extraParameterCount;
  }

  /**
   * Charges one analysis step, weighted by {@code unreleasedCacheCount}; throws over either limit.
   */
  public void consumeStepBudget(int unreleasedCacheCount, Routine routine) {
    remainingSteps -= 1 + unreleasedCacheCount;
    if (unreleasedCacheCount > MAX_UNRELEASED_CACHES) {
      throw new UnscannableFileException(
          "exceeds the limit of "
              + MAX_UNRELEASED_CACHES
              + " unreleased caches in "
              + routine.name);
    } else if (remainingSteps < 0) {
      throw new UnscannableFileException(
          "exceeds the limit of " + stepBudget + " analysis steps in " + routine.name);
    }
  }
}
