package dev.stoker.scan.dataflow;

import dev.stoker.scan.ir.Expr;
import dev.stoker.scan.ir.Expr.Identifier;
import dev.stoker.scan.ir.Expr.MemberAccess;
import dev.stoker.scan.ir.Routine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Maps the variables of one function invocation to their {@link AccessPathFormat access paths}. */
public final class VariableScope {

  public final Routine routine;
  final int callDepth;
  final @Nullable VariableScope caller;
  final String pathPrefix;
  public final String returnPath;

  private final @Nullable VariableScope enclosing;
  private final Map<String, String> localPaths = new HashMap<>();
  private final Set<String> parameterPaths = new HashSet<>();
  private final Set<String> reassignedPaths = new HashSet<>();

  /** Each declared name, with the path that it shadows or {@link AccessPathFormat#NO_VALUE}. */
  private final List<Map.Entry<String, String>> declarations = new ArrayList<>();

  VariableScope(Routine routine, @Nullable VariableScope caller) {
    this.routine = routine;
    this.caller = caller;
    this.callDepth = caller == null ? 0 : caller.callDepth + 1;
    this.pathPrefix = callDepth + ":";
    this.returnPath = pathPrefix + "return";
    VariableScope outer = caller;
    while (outer != null && outer.routine != routine.parent) {
      outer = outer.caller;
    }
    this.enclosing = outer;
  }

  String resolveNameToAccessPath(String name) {
    String local = localPaths.get(name);
    if (local != null) {
      return local;
    }
    return enclosing != null
        ? enclosing.resolveNameToAccessPath(name)
        : name.equals(AccessPathFormat.THIS) ? AccessPathFormat.THIS : "this." + name;
  }

  /**
   * Returns the path of a variable or member access, and otherwise {@link
   * AccessPathFormat#NO_VALUE}.
   */
  String resolveExpressionToAccessPath(Expr expr) {
    if (expr instanceof MemberAccess member) {
      String target = resolveExpressionToAccessPath(member.target());
      return target.isEmpty() ? AccessPathFormat.NO_VALUE : target + "." + member.name();
    }
    return expr instanceof Identifier name
        ? resolveNameToAccessPath(name.name())
        : AccessPathFormat.NO_VALUE;
  }

  /** With {@code shadows}, the variable shadows any of the same name until {@link #exitBlock}. */
  String declareVariable(String name, boolean shadows) {
    String shadowedPath = localPaths.getOrDefault(name, AccessPathFormat.NO_VALUE);
    if (!shadows) {
      return localPaths.computeIfAbsent(name, id -> pathPrefix + id);
    }
    String path = shadowedPath.isEmpty() ? pathPrefix + name : shadowedPath + "'";
    declarations.add(Map.entry(name, shadowedPath));
    localPaths.put(name, path);
    return path;
  }

  public String declareParameter(String name) {
    String path = declareVariable(name, false);
    parameterPaths.add(path);
    return path;
  }

  int enterBlock() {
    return declarations.size();
  }

  void exitBlock(int declarationCount) {
    while (declarations.size() > declarationCount) {
      Map.Entry<String, String> last = declarations.remove(declarations.size() - 1);
      localPaths.compute(
          last.getKey(), (name, path) -> last.getValue().isEmpty() ? null : last.getValue());
    }
  }

  void markPathReassigned(String path) {
    reassignedPaths.add(path);
  }

  public boolean isRootedAtParameter(String path) {
    return parameterPaths.contains(getRootVariable(path));
  }

  /** Whether {@code path} starts at a parameter that has not been reassigned. */
  boolean isRootedAtUnmodifiedParameter(String path) {
    return isRootedAtParameter(path) && !reassignedPaths.contains(getRootVariable(path));
  }

  boolean isOnCallStack(Routine other) {
    return routine == other || (caller != null && caller.isOnCallStack(other));
  }

  private static String getRootVariable(String path) {
    int dot = path.indexOf('.');
    return dot < 0 ? path : path.substring(0, dot);
  }
}
