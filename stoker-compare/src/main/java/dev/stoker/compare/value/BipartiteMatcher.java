package dev.stoker.compare.value;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;

/**
 * Finds a maximum matching between actual and expected values. Equality within a tolerance is not
 * transitive, so sorting both sides cannot pair them correctly. This class solves a maximum flow
 * problem instead: it matches greedily, and then searches for augmenting paths.
 */
final class BipartiteMatcher {
  private record Vertex(ValueCount count, ToleranceInterval interval) {}

  /** One step of an augmenting path; {@code oldExpectedIndex} is -1 at the start of the path. */
  private record PathStep(int actualIndex, int newExpectedIndex, int oldExpectedIndex) {}

  private final ValueEquivalence equivalence;
  private final List<Vertex> actual = new ArrayList<>();
  private final List<Vertex> expected = new ArrayList<>();

  /** For each expected index, the number of occurrences matched with each actual index. */
  private final List<Map<Integer, Long>> flows = new ArrayList<>();

  /** The expected indexes that have unmatched occurrences. */
  private final BitSet unmatchedExpected = new BitSet();

  /** The expected indexes left to visit. One that a failed search visited is on no later path. */
  private final BitSet unvisitedExpected = new BitSet();

  /** Reduces the unmatched count of each value in {@code group} by the matches found for it. */
  static void matchGroup(List<ValueCount> group, ValueEquivalence equivalence) {
    if (group.size() > 2) {
      BipartiteMatcher matcher = new BipartiteMatcher(group, equivalence);
      matcher.matchGreedily();
      matcher.augmentToMaximum();
    } else if (group.size() == 2 && group.get(0).isActual() != group.get(1).isActual()) {
      ValueCount actual = group.get(group.get(0).isActual() ? 0 : 1);
      ValueCount expected = group.get(group.get(0).isActual() ? 1 : 0);
      if (equivalence.areEqual(actual.getValue(), expected.getValue())) {
        long pairCount = Math.min(actual.getUnmatchedCount(), expected.getUnmatchedCount());
        actual.markMatched(pairCount);
        expected.markMatched(pairCount);
      }
    }
  }

  private BipartiteMatcher(List<ValueCount> group, ValueEquivalence equivalence) {
    this.equivalence = equivalence;
    for (ValueCount count : group) {
      Vertex vertex = new Vertex(count, new ToleranceInterval(count.getValue(), equivalence));
      (count.isActual() ? actual : expected).add(vertex);
    }
    Comparator<Vertex> byCenter = Comparator.comparingDouble(vertex -> vertex.interval.getCenter());
    actual.sort(byCenter);
    expected.sort(byCenter);
    expected.forEach(vertex -> flows.add(new HashMap<>(2)));
    unmatchedExpected.set(0, expected.size());
    unvisitedExpected.set(0, expected.size());
  }

  private void matchGreedily() {
    for (int actualIndex = 0; actualIndex < actual.size(); actualIndex++) {
      ValueCount count = actual.get(actualIndex).count;
      int expectedIndex = findFirstExpectedIndexInTolerance(actualIndex);
      while (count.getUnmatchedCount() > 0
          && (expectedIndex =
                  findNextEqualExpectedIndex(actualIndex, expectedIndex, unmatchedExpected))
              >= 0) {
        long pairCount = getSmallerUnmatchedCount(actualIndex, expectedIndex);
        adjustMatchedPairCount(actualIndex, expectedIndex, pairCount);
        markMatched(actualIndex, expectedIndex, pairCount);
      }
    }
  }

  private void augmentToMaximum() {
    for (int actualIndex = 0; actualIndex < actual.size(); actualIndex++) {
      ValueCount count = actual.get(actualIndex).count;
      boolean augmented = true;
      while (augmented && count.getUnmatchedCount() > 0 && !unmatchedExpected.isEmpty()) {
        augmented = tryAugmentFrom(actualIndex);
      }
    }
  }

  /** Searches breadth-first for a path to an unmatched expected value, and applies it if found. */
  private boolean tryAugmentFrom(int startIndex) {
    Map<Integer, Integer> parentOfExpected = new HashMap<>();
    Map<Integer, Integer> parentOfActual = new HashMap<>(Map.of(startIndex, -1));
    Queue<Integer> queue = new ArrayDeque<>(List.of(startIndex));
    while (!queue.isEmpty()) {
      int actualIndex = queue.remove();
      int expectedIndex = findFirstExpectedIndexInTolerance(actualIndex);
      while ((expectedIndex =
              findNextEqualExpectedIndex(actualIndex, expectedIndex, unvisitedExpected))
          >= 0) {
        unvisitedExpected.clear(expectedIndex);
        parentOfExpected.put(expectedIndex, actualIndex);
        if (unmatchedExpected.get(expectedIndex)) {
          applyAugmentingPath(startIndex, expectedIndex, parentOfExpected, parentOfActual);
          parentOfExpected.keySet().forEach(unvisitedExpected::set);
          return true;
        }
        for (int matchedActualIndex : flows.get(expectedIndex).keySet()) {
          if (parentOfActual.putIfAbsent(matchedActualIndex, expectedIndex) == null) {
            queue.add(matchedActualIndex);
          }
        }
      }
    }
    return false;
  }

  private void applyAugmentingPath(
      int startIndex,
      int endIndex,
      Map<Integer, Integer> parentOfExpected,
      Map<Integer, Integer> parentOfActual) {
    List<PathStep> path = new ArrayList<>();
    long pairCount = getSmallerUnmatchedCount(startIndex, endIndex);
    for (int expectedIndex = endIndex; expectedIndex >= 0; ) {
      int actualIndex = parentOfExpected.getOrDefault(expectedIndex, startIndex);
      PathStep step =
          new PathStep(actualIndex, expectedIndex, parentOfActual.getOrDefault(actualIndex, -1));
      path.add(step);
      expectedIndex = step.oldExpectedIndex;
      if (expectedIndex >= 0) {
        pairCount = Math.min(pairCount, flows.get(expectedIndex).getOrDefault(actualIndex, 0L));
      }
    }
    for (PathStep step : path) {
      adjustMatchedPairCount(step.actualIndex, step.newExpectedIndex, pairCount);
      if (step.oldExpectedIndex >= 0) {
        adjustMatchedPairCount(step.actualIndex, step.oldExpectedIndex, -pairCount);
      }
    }
    markMatched(startIndex, endIndex, pairCount);
  }

  private long getSmallerUnmatchedCount(int actualIndex, int expectedIndex) {
    return Math.min(
        actual.get(actualIndex).count.getUnmatchedCount(),
        expected.get(expectedIndex).count.getUnmatchedCount());
  }

  private void adjustMatchedPairCount(int actualIndex, int expectedIndex, long pairCount) {
    flows
        .get(expectedIndex)
        .merge(actualIndex, pairCount, (flow, delta) -> flow + delta == 0 ? null : flow + delta);
  }

  private void markMatched(int actualIndex, int expectedIndex, long pairCount) {
    ValueCount expectedCount = expected.get(expectedIndex).count;
    actual.get(actualIndex).count.markMatched(pairCount);
    expectedCount.markMatched(pairCount);
    unmatchedExpected.set(expectedIndex, expectedCount.getUnmatchedCount() > 0);
  }

  /** Returns the first index in {@code candidates}, from {@code fromIndex}, that matches; or -1. */
  private int findNextEqualExpectedIndex(int actualIndex, int fromIndex, BitSet candidates) {
    Vertex vertex = actual.get(actualIndex);
    for (int i = candidates.nextSetBit(fromIndex);
        i >= 0 && expected.get(i).interval.getCenter() <= vertex.interval.getUpperBound();
        i = candidates.nextSetBit(i + 1)) {
      if (equivalence.areEqual(vertex.count.getValue(), expected.get(i).count.getValue())) {
        return i;
      }
    }
    return -1;
  }

  /** Returns the first expected index whose center is not below the actual value's interval. */
  private int findFirstExpectedIndexInTolerance(int actualIndex) {
    double lowerBound = actual.get(actualIndex).interval.getLowerBound();
    int low = 0;
    for (int high = expected.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (expected.get(middle).interval.getCenter() < lowerBound) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
