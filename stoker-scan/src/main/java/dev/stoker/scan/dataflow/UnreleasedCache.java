package dev.stoker.scan.dataflow;

import dev.stoker.scan.ir.VariableCacheRelation;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A cache that is unreleased on some control-flow path.
 *
 * @param relations the related variables, by their access path ({@link AccessPathFormat})
 * @param nonOwningPaths variables that referred to the DataFrame before it was cached, and so do
 *     not take ownership of the cache
 * @param pathConditions the conditions whose value is known on this control-flow path
 * @param loopCarried whether the cache has outlived a loop iteration
 */
public record UnreleasedCache(
    CacheCallSite site,
    Map<String, VariableCacheRelation> relations,
    Set<String> nonOwningPaths,
    Map<String, Boolean> pathConditions,
    boolean loopCarried) {

  private static final int MAX_RELATIONS = 64;
  private static final int MAX_MEMBER_DEPTH = 4;
  private static final Set<String> GRAPH_COMPONENTS = Set.of("vertices", "edges");

  public VariableCacheRelation getVariableRelation(String path) {
    VariableCacheRelation exact = relations.get(path);
    if (exact != null) {
      return exact;
    }
    for (Map.Entry<String, VariableCacheRelation> entry : relations.entrySet()) {
      if (AccessPathFormat.isMemberPath(entry.getKey(), path)
          && entry.getValue().allowsCacheRelease()) {
        return VariableCacheRelation.CONTAINER;
      }
    }
    return getRelationInheritedFromOwner(path);
  }

  /** Derives the relation of a member access from the relation of its owner. */
  private VariableCacheRelation getRelationInheritedFromOwner(String path) {
    int dot = path.lastIndexOf('.');
    if (dot < 0) {
      return VariableCacheRelation.NONE;
    }
    String ownerPath = path.substring(0, dot);
    String member = path.substring(dot + 1);
    VariableCacheRelation exact = relations.get(ownerPath);
    return switch (exact == null ? getRelationInheritedFromOwner(ownerPath) : exact) {
      case CONTAINER -> VariableCacheRelation.CONTAINER;
      case ALIAS ->
          GRAPH_COMPONENTS.contains(member)
              ? VariableCacheRelation.ALIAS
              : member.equals("rdd") ? VariableCacheRelation.DERIVED : VariableCacheRelation.NONE;
      default -> VariableCacheRelation.NONE;
    };
  }

  /**
   * After {@code graph.vertices.unpersist()}, a cached graph is reduced to its edges, and vice
   * versa.
   */
  UnreleasedCache withVerticesOrEdgesReleased(String path) {
    String component = AccessPathFormat.getLastSegment(path);
    if (!GRAPH_COMPONENTS.contains(component)
        || !path.endsWith("." + component)
        || relations.get(path.substring(0, path.lastIndexOf('.'))) != VariableCacheRelation.ALIAS) {
      return this;
    }
    String otherComponent = component.equals("edges") ? ".vertices" : ".edges";
    Map<String, VariableCacheRelation> remaining = new HashMap<>();
    relations.forEach(
        (name, relation) ->
            remaining.put(
                relation == VariableCacheRelation.ALIAS ? name + otherComponent : name, relation));
    Set<String> newNonOwningPaths = new HashSet<>(nonOwningPaths);
    nonOwningPaths.forEach(name -> newNonOwningPaths.add(name + otherComponent));
    return new UnreleasedCache(site, remaining, newNonOwningPaths, pathConditions, loopCarried);
  }

  public boolean isReleasableThroughMatchingVariable(Predicate<String> pathFilter) {
    for (Map.Entry<String, VariableCacheRelation> entry : relations.entrySet()) {
      if (entry.getValue().allowsCacheRelease() && pathFilter.test(entry.getKey())) {
        return true;
      }
    }
    return false;
  }

  boolean isBelowRelationLimit() {
    return relations.size() < MAX_RELATIONS;
  }

  /** Relates {@code path} to this cache, unless it already has a stronger relation. */
  UnreleasedCache withVariableRelation(String path, VariableCacheRelation relation) {
    if (relation == VariableCacheRelation.NONE
        || (!relation.allowsCacheRelease() && !isBelowRelationLimit())) {
      return this;
    }
    Map<String, VariableCacheRelation> extended = new HashMap<>(relations);
    extended.merge(path, relation, VariableCacheRelation::max);
    return withReplacedVariableRelations(extended);
  }

  UnreleasedCache applyAssignment(String target, String source) {
    if (target.equals(source)) {
      return this;
    }
    VariableCacheRelation relation =
        relations.containsKey(source)
            ? getVariableRelation(source)
            : getRelationInheritedFromOwner(source);
    UnreleasedCache next =
        withoutMatchingVariables(
            name -> name.equals(target) || AccessPathFormat.isMemberPath(name, target));
    for (Map.Entry<String, VariableCacheRelation> name : relations.entrySet()) {
      if (AccessPathFormat.isMemberPath(name.getKey(), source)) {
        String member = target + name.getKey().substring(source.length());
        next =
            member.chars().filter(c -> c == '.').count() > MAX_MEMBER_DEPTH
                ? next.withVariableRelation(target, name.getValue().toContainerRelation())
                : next.withVariableRelation(member, name.getValue());
      }
    }
    return next.withVariableRelation(target, relation)
        .withPathConditions(
            BranchConditionEvaluator.removeConditionsReferencingVariable(pathConditions, target));
  }

  public UnreleasedCache withoutMatchingVariables(Predicate<String> pathFilter) {
    for (String name : relations.keySet()) {
      if (pathFilter.test(name)) {
        Map<String, VariableCacheRelation> remaining = new HashMap<>(relations);
        remaining.keySet().removeIf(pathFilter);
        Set<String> newNonOwningPaths = new HashSet<>(nonOwningPaths);
        newNonOwningPaths.removeIf(pathFilter);
        return new UnreleasedCache(site, remaining, newNonOwningPaths, pathConditions, loopCarried);
      }
    }
    return this;
  }

  UnreleasedCache withReplacedVariableRelations(Map<String, VariableCacheRelation> newRelations) {
    return new UnreleasedCache(site, newRelations, nonOwningPaths, pathConditions, loopCarried);
  }

  public UnreleasedCache withPathConditions(Map<String, Boolean> conditions) {
    return conditions == pathConditions
        ? this
        : new UnreleasedCache(site, relations, nonOwningPaths, conditions, loopCarried);
  }

  UnreleasedCache withAllVariablesNonOwning() {
    return new UnreleasedCache(
        site, relations, Set.copyOf(relations.keySet()), pathConditions, loopCarried);
  }

  UnreleasedCache markAsFromPreviousIteration() {
    return new UnreleasedCache(site, relations, nonOwningPaths, pathConditions, true);
  }

  UnreleasedCache withSite(CacheCallSite newSite) {
    return new UnreleasedCache(newSite, relations, nonOwningPaths, pathConditions, loopCarried);
  }

  /** Variants with equal keys are merged where branches join, which limits path explosion. */
  List<Object> getMergeKey() {
    Map<String, VariableCacheRelation> releasingRelations = new HashMap<>(relations);
    releasingRelations.values().removeIf(relation -> !relation.allowsCacheRelease());
    return List.of(site, releasingRelations, nonOwningPaths, loopCarried);
  }

  UnreleasedCache mergeWith(UnreleasedCache other) {
    Map<String, VariableCacheRelation> combined = new HashMap<>(other.relations);
    combined.putAll(relations);
    return withReplacedVariableRelations(combined)
        .withPathConditions(
            BranchConditionEvaluator.intersectConditions(pathConditions, other.pathConditions));
  }
}
