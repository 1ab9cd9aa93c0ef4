package dev.stoker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class SwitchBisectorTest {
  private static final List<Integer> SWITCHES = IntStream.range(0, 32).boxed().toList();

  @Property(seed = "1", tries = 200)
  void findsAllSwitchesThatCauseTheDifferenceIndependently(
      @ForAll @Size(min = 1, max = 4) Set<@IntRange(max = 31) Integer> faulty) {
    List<Set<Integer>> runs = new ArrayList<>();
    Set<Integer> actual =
        SwitchBisector.findMinimalSet(
            SWITCHES, disabled -> runs.add(disabled) && disabled.containsAll(faulty));
    assertThat(actual).isEqualTo(faulty);
    assertThat(runs.size()).isLessThanOrEqualTo(6 * faulty.size());
  }

  @Property(seed = "1", tries = 200)
  void findsOneOfTheSwitchesThatCauseTheDifferenceTogether(
      @ForAll @Size(min = 1, max = 4) Set<@IntRange(max = 31) Integer> faulty) {
    Set<Integer> actual =
        SwitchBisector.findMinimalSet(
            SWITCHES, disabled -> !Collections.disjoint(disabled, faulty));
    assertThat(actual).hasSize(1).isSubsetOf(faulty);
  }
}
