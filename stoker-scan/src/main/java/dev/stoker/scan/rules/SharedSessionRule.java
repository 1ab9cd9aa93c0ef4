package dev.stoker.scan.rules;

import dev.stoker.core.KindIds;
import dev.stoker.scan.ir.Expr;
import dev.stoker.scan.ir.Expr.Assignment;
import dev.stoker.scan.ir.Expr.Call;
import dev.stoker.scan.ir.Expr.Lambda;
import dev.stoker.scan.ir.LoweredFile;
import dev.stoker.scan.ir.Routine;
import dev.stoker.scan.ir.SparkApiClassifier;
import dev.stoker.scan.ir.TestLifecycleRole;
import dev.stoker.scan.syntax.SourceLanguage;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reports {@code no-cleanup} and {@code stopped-context} for a session that tests share. */
public final class SharedSessionRule {
  private static final Pattern TEST_FILE =
      Pattern.compile(
          "(.*/)?(conftest|test_[^/]*|[^/]*(_test|Tests?|Suite|Spec|IT|TestBase))\\.\\w+");
  private static final Set<String> CLEANUP_METHODS =
      Set.of("clearCache", "getPersistentRDDs", "unpersist", "stop", "close", "sql");

  private final LoweredFile loweredFile;
  private final Map<Routine, Call> sharedSessionCreations = new LinkedHashMap<>();

  /** The variables and fixtures that get a new session for each test. */
  private final Set<String> perTestSessions = new HashSet<>();

  private boolean hasPerTestCleanup;

  public SharedSessionRule(LoweredFile loweredFile) {
    this.loweredFile = loweredFile;
    boolean isTestFile =
        TEST_FILE.matcher(loweredFile.source.displayPath).matches()
            || (loweredFile.source.language != SourceLanguage.PYTHON
                && loweredFile.getRoutines().stream()
                    .anyMatch(routine -> routine.role == TestLifecycleRole.TEST));
    loweredFile.forEachMatchingRoutine(
        routine -> routine.containsAnyWord(SparkApiClassifier.SESSION_FACTORIES),
        routine -> {
          boolean runsAtLoadTime =
              routine.category == Routine.Category.CLASS
                  || routine.category == Routine.Category.SCRIPT;
          if (routine.role == TestLifecycleRole.SUITE_HOOK || (runsAtLoadTime && isTestFile)) {
            findSessionCreations(routine.getBody())
                .findFirst()
                .ifPresent(call -> sharedSessionCreations.put(routine, call));
          } else if (routine.role == TestLifecycleRole.PER_TEST_HOOK
              && findSessionCreations(routine.getBody()).findAny().isPresent()) {
            perTestSessions.add(routine.name);
            perTestSessions.addAll(getSessionVariables(routine));
          }
        });
    loweredFile.forEachMatchingRoutine(
        routine ->
            routine.isFunction()
                && routine.role != TestLifecycleRole.TEST
                && routine.role != TestLifecycleRole.SUITE_HOOK
                && routine.containsAnyWord(CLEANUP_METHODS),
        routine ->
            hasPerTestCleanup |=
                routine.getBody().findSubexpressionsOfType(Call.class).stream()
                    .anyMatch(call -> isCleanupCall(routine, call)));
  }

  static Stream<Call> findSessionCreations(Expr body) {
    return body.findSubexpressionsOfType(Call.class).stream()
        .filter(SparkApiClassifier::createsSession);
  }

  private static boolean isCleanupCall(Routine routine, Call call) {
    boolean isPerTestHook = routine.role == TestLifecycleRole.PER_TEST_HOOK;
    return (SparkApiClassifier.clearsAllCaches(call)
            && (isPerTestHook
                || routine.header.contains("=>")
                || routine.name.matches("(?i).*(clean|reset|after|tear).*")))
        || (isPerTestHook
            && (findStoppedSessionVariable(call).isPresent()
                || routine.containsWord("getPersistentRDDs")));
  }

  /** Whether the file clears the caches, or stops the session, after each test. */
  public boolean hasPerTestCleanup() {
    return hasPerTestCleanup;
  }

  public Set<String> getPerTestSessionNames() {
    return perTestSessions;
  }

  public List<RuleViolation> findMissingCleanups() {
    String message = "Tests share this session, and nothing clears its caches between them.";
    boolean usesStoker = loweredFile.source.latin1Text.contains("dev.stoker");
    return usesStoker
        ? List.of()
        : sharedSessionCreations.entrySet().stream()
            .map(
                creation ->
                    new RuleViolation(
                        KindIds.NO_CLEANUP,
                        creation.getKey(),
                        creation.getValue().position(),
                        message))
            .toList();
  }

  /**
   * Maps a violation for each {@code stop()} of a shared session to the session's variable name.
   */
  public Map<RuleViolation, String> findSharedSessionStops() {
    Map<RuleViolation, String> violations = new LinkedHashMap<>();
    loweredFile.forEachMatchingRoutine(
        routine ->
            (routine.role == TestLifecycleRole.TEST
                    || routine.role == TestLifecycleRole.PER_TEST_HOOK)
                && routine.containsWord("stop"),
        routine -> {
          Set<String> localSessions = getSessionVariables(routine);
          for (Call call : routine.getBody().findSubexpressionsOfType(Call.class)) {
            findStoppedSessionVariable(call)
                .filter(session -> isSharedSession(session, routine, localSessions))
                .ifPresent(
                    session ->
                        violations.put(createStopViolation(routine, call, session), session));
          }
        });
    return violations;
  }

  private boolean isSharedSession(String session, Routine routine, Set<String> localSessions) {
    // getOrCreate() returns the shared session, if there is one.
    boolean hasSharedSessionInScope =
        sharedSessionCreations.keySet().stream()
            .anyMatch(owner -> ownerScopeEnclosesRoutine(owner, routine));
    if (localSessions.contains(session) || perTestSessions.contains(session)) {
      return hasSharedSessionInScope
          && routine.role == TestLifecycleRole.TEST
          && !perTestSessions.contains(session)
          && routine.containsWord("getOrCreate");
    }
    boolean assigned =
        routine.getBody().findSubexpressionsOfType(Assignment.class).stream()
            .anyMatch(assignment -> assignment.target().toDottedName().equals(session));
    boolean isLambdaParameter =
        routine.getBody().findSubexpressionsOfType(Lambda.class).stream()
            .anyMatch(lambda -> lambda.parameters().contains(session));
    return !assigned
        && !isLambdaParameter
        && (routine.role == TestLifecycleRole.TEST
            || (hasSharedSessionInScope && perTestSessions.isEmpty()));
  }

  private static boolean ownerScopeEnclosesRoutine(Routine owner, Routine inner) {
    Routine scope = owner.isFunction() ? owner.parent : owner;
    for (Routine outer = inner.parent; outer != null; outer = outer.parent) {
      if (outer == scope) {
        return true;
      }
    }
    return false;
  }

  private static RuleViolation createStopViolation(Routine routine, Call call, String session) {
    String message = "This call stops " + session + ", which later tests share.";
    return new RuleViolation(KindIds.STOPPED_CONTEXT, routine, call.position(), message);
  }

  /**
   * Returns the root variable of a session stop: {@code spark} in {@code
   * spark.sparkContext.stop()}.
   */
  private static Optional<String> findStoppedSessionVariable(Call call) {
    Expr session = call.receiver();
    if (!call.name().equals("stop") || session == null) {
      return Optional.empty();
    }
    String receiverName = session instanceof Call getter ? getter.name() : session.toDottedName();
    if (!SparkApiClassifier.isSessionName(receiverName)) {
      return Optional.empty();
    }
    while (session instanceof Call getter && getter.receiver() != null) {
      session = getter.receiver();
    }
    String name = session instanceof Call getter ? getter.name() : session.toDottedName();
    return Optional.of(name.split("\\.", -1)[0]).filter(variable -> !variable.isEmpty());
  }

  private static Set<String> getSessionVariables(Routine routine) {
    return routine.getBody().findSubexpressionsOfType(Assignment.class).stream()
        .filter(assignment -> findSessionCreations(assignment.value()).findAny().isPresent())
        .map(assignment -> assignment.target().toDottedName())
        .collect(Collectors.toSet());
  }
}
