package dev.stoker.cli;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Finds by binary search which switches must be disabled to remove a difference. */
final class SwitchBisector {
  private SwitchBisector() {}

  /**
   * Returns a minimal set that satisfies {@code removesDifference}. The predicate must be false for
   * the empty set, true for all of {@code switches}, and monotonic.
   */
  static <T> Set<T> findMinimalSet(List<T> switches, Predicate<Set<T>> removesDifference) {
    Set<T> required = new HashSet<>();
    List<T> candidates = new ArrayList<>(switches);
    do {
      // The last switch of the shortest sufficient prefix is required.
      int insufficientLength = 0;
      int sufficientLength = candidates.size();
      while (sufficientLength - insufficientLength > 1) {
        int middle = (insufficientLength + sufficientLength) / 2;
        Set<T> disabled = new HashSet<>(required);
        disabled.addAll(candidates.subList(0, middle));
        if (removesDifference.test(disabled)) {
          sufficientLength = middle;
        } else {
          insufficientLength = middle;
        }
      }
      required.add(candidates.get(sufficientLength - 1));
      candidates = candidates.subList(0, sufficientLength - 1);
    } while (!candidates.isEmpty() && !removesDifference.test(Set.copyOf(required)));
    return required;
  }
}
