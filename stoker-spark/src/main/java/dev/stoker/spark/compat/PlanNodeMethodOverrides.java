package dev.stoker.spark.compat;

import org.apache.spark.sql.catalyst.trees.TreeNode;

/**
 * The method overrides of one instance of a {@link GeneratedPlanNodeSubclass}. Each public method
 * of a class that extends this one overrides Spark's method with the same name and parameter count.
 */
public abstract class PlanNodeMethodOverrides<T extends TreeNode<?>> {
  protected final T node;

  protected PlanNodeMethodOverrides(T node) {
    this.node = node;
  }

  /** Calls Spark's implementation of an overridden method. */
  @SuppressWarnings("TypeParameterUnusedInFormals")
  protected final <R> R invokeSuper(String methodName, Object... arguments) {
    return ReflectiveAccess.call(
        node, GeneratedPlanNodeSubclass.SUPER_METHOD_PREFIX + methodName, arguments);
  }

  /**
   * Delegates to a stock node, since {@code toJSON} needs a Scala class's constructor parameter
   * names.
   */
  public final Object jsonFields() {
    TreeNode<?> stockNode =
        ReflectiveAccess.create(
            node.getClass().getSuperclass(), CaseClassFactory.getConstructorArguments(node));
    return QueryPlanAccessor.getJsonFields(stockNode);
  }
}
