package dev.stoker.compare.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class MultisetMatcherTest {
  /** Uses a coarse grid, so that ties, duplicates and overlapping tolerances are frequent. */
  private static Object[] generatePoints(Random random, int dimensions) {
    Object[] points = new Object[random.nextInt(9)];
    Arrays.setAll(
        points,
        i ->
            CompositeValue.ofList(
                random.ints(dimensions, -2, 4).mapToObj(n -> n * 0.1).toArray(), true));
    return points;
  }

  @Property(seed = "1", tries = 2000)
  void matchesAsManyPairsAsExhaustiveSearch(@ForAll Random random) {
    int dimensions = 1 + random.nextInt(3);
    ValueEquivalence equivalence =
        new ValueEquivalence(random.nextInt(4) * 0.1, random.nextInt(2) * 0.5, Duration.ZERO);
    Object[] actual = generatePoints(random, dimensions);
    Object[] expected = generatePoints(random, dimensions);

    long unmatchedCount =
        MultisetMatcher.findUnmatched(actual, expected, equivalence).stream()
            .mapToLong(ValueCount::getUnmatchedCount)
            .sum();

    assertThat(unmatchedCount)
        .isEqualTo(
            actual.length
                + expected.length
                - 2L * computeMaxPairCount(actual, expected, equivalence));
  }

  private static int computeMaxPairCount(
      Object[] actual, Object[] expected, ValueEquivalence equivalence) {
    // maxPairs[mask] is the maximum matching of the actual values so far with that expected subset.
    int[] maxPairs = new int[1 << expected.length];
    for (Object value : actual) {
      int[] previous = maxPairs.clone();
      for (int expectedIndex = 0; expectedIndex < expected.length; expectedIndex++) {
        boolean isEqual = equivalence.areEqual(value, expected[expectedIndex]);
        for (int mask = 0; isEqual && mask < maxPairs.length; mask++) {
          if ((mask & (1 << expectedIndex)) != 0) {
            maxPairs[mask] = Math.max(maxPairs[mask], previous[mask ^ (1 << expectedIndex)] + 1);
          }
        }
      }
    }
    return maxPairs[maxPairs.length - 1];
  }
}
