package dev.stoker.scan.rules;

import dev.stoker.core.KindIds;
import dev.stoker.scan.ir.Expr;
import dev.stoker.scan.ir.Expr.Assignment;
import dev.stoker.scan.ir.Expr.Block;
import dev.stoker.scan.ir.Expr.Call;
import dev.stoker.scan.ir.Expr.If;
import dev.stoker.scan.ir.Expr.Lambda;
import dev.stoker.scan.ir.Expr.MemberAccess;
import dev.stoker.scan.ir.Expr.StringLiteral;
import dev.stoker.scan.ir.LoweredFile;
import dev.stoker.scan.ir.Routine;
import dev.stoker.scan.ir.SparkApiClassifier;
import dev.stoker.scan.syntax.SourceLanguage;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reports {@code spark.driver.memory} being set after the driver JVM has started. */
public final class DriverMemoryRule {
  public static final String DRIVER_MEMORY_KEY = "spark.driver.memory";
  private static final Set<String> SETTERS = Set.of("config", "set", "setIfMissing");

  private DriverMemoryRule() {}

  public static List<RuleViolation> findViolations(LoweredFile loweredFile) {
    List<RuleViolation> violations = new ArrayList<>();
    if (loweredFile.source.latin1Text.contains(DRIVER_MEMORY_KEY)) {
      loweredFile.forEachMatchingRoutine(
          routine -> routine.containsWord("driver"),
          routine -> checkRoutine(loweredFile, routine, violations));
    }
    return violations;
  }

  private static void checkRoutine(
      LoweredFile loweredFile, Routine routine, List<RuleViolation> violations) {
    boolean isPython = loweredFile.source.language == SourceLanguage.PYTHON;
    boolean startsSession =
        SparkApiClassifier.SESSION_FACTORIES.stream()
            .anyMatch(loweredFile.source.latin1Text::contains);
    Call earlierSession = null;
    for (Expr statement :
        routine.getBody() instanceof Block block
            ? block.statements()
            : List.of(routine.getBody())) {
      for (Call call : statement.findSubexpressionsOfType(Call.class)) {
        if (!setsDriverMemory(call)) {
          continue;
        }
        if (!isPython
            && (startsSession || call.name().equals("config") || isCallOnSessionConf(call))) {
          violations.add(
              createViolation(
                  routine,
                  call,
                  "the JVM that runs this line",
                  null,
                  "Set the heap with -Xmx on that JVM, or with --driver-memory for spark-submit."));
        } else if (isPython && (earlierSession != null || isCallOnSessionConf(call))) {
          violations.add(
              createViolation(
                  routine,
                  call,
                  "an earlier session's JVM",
                  earlierSession,
                  "Set it on the builder of the first session that the process starts."));
        }
      }
      // A conditionally created session does not prove that the JVM has started.
      if (earlierSession == null
          && (statement instanceof Assignment || statement instanceof Call)
          && statement.findSubexpressionsOfType(If.class).isEmpty()
          && statement.findSubexpressionsOfType(Lambda.class).isEmpty()) {
        earlierSession = SharedSessionRule.findSessionCreations(statement).findFirst().orElse(null);
      }
    }
  }

  private static boolean setsDriverMemory(Call call) {
    return SETTERS.contains(call.name())
        && call.arguments().size() == 2
        && call.arguments()
            .get(0)
            .unwrapNamedArgument()
            .equals(new StringLiteral(DRIVER_MEMORY_KEY));
  }

  /** {@code spark.conf.set(...)}, {@code spark.conf().set(...)} or {@code sc._conf.set(...)}. */
  private static boolean isCallOnSessionConf(Call call) {
    Expr conf = call.receiver();
    String name =
        conf instanceof MemberAccess member
            ? member.name()
            : conf instanceof Call getter ? getter.name() : "";
    return conf != null
        && name.matches("_?conf")
        && !conf.getChildren().isEmpty()
        && SparkApiClassifier.isSessionName(conf.getChildren().get(0).toDottedName());
  }

  private static RuleViolation createViolation(
      Routine routine,
      Call call,
      String jvmDescription,
      @Nullable Call earlierSession,
      String fix) {
    String message =
        DRIVER_MEMORY_KEY
            + " cannot change the heap here: the driver is "
            + jvmDescription
            + ", whose heap is fixed.";
    return new RuleViolation(
        KindIds.DRIVER_MEMORY_IGNORED,
        routine,
        call.position(),
        message,
        earlierSession == null ? null : earlierSession.position(),
        fix);
  }
}
