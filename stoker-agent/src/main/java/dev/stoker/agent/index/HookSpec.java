package dev.stoker.agent.index;

import java.util.List;

/**
 * One {@link dev.stoker.bridge.Hook} method, described without loading its class.
 *
 * @param featureClass the class that declares the hook's feature
 * @param targetClasses internal names, such as {@code org/apache/spark/SparkConf}
 */
public record HookSpec(
    String featureClass,
    String hookClass,
    String hookMethod,
    List<String> targetClasses,
    List<String> beforeMethods,
    List<String> afterMethods,
    String descriptorPattern,
    boolean optional,
    boolean alwaysEnabled) {

  public boolean matchesBeforeTarget(String methodName, String descriptor) {
    return beforeMethods.contains(methodName) && descriptor.matches(descriptorPattern);
  }

  public boolean matchesAfterTarget(String methodName, String descriptor) {
    return afterMethods.contains(methodName) && descriptor.matches(descriptorPattern);
  }

  /** Such as {@code InMemoryShuffleStore.read}. */
  public String displayName() {
    return hookClass.substring(hookClass.lastIndexOf('.') + 1) + "." + hookMethod;
  }

  /** The elements of the annotation that select methods. */
  public String describeTargets() {
    return "type=%s, before=%s, after=%s, descriptor=%s"
        .formatted(
            targetClasses.toString().replace('/', '.'),
            beforeMethods,
            afterMethods,
            descriptorPattern);
  }
}
