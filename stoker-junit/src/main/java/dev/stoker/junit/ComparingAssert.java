package dev.stoker.junit;

import dev.stoker.compare.CompareOptions;
import dev.stoker.compare.diff.Difference;
import java.time.Duration;
import java.util.Optional;
import org.assertj.core.api.AbstractAssert;
import org.jspecify.annotations.Nullable;

/**
 * The options that all of Stoker's assertions share. Set them before calling the assertion. By
 * default row order, nullability and metadata are ignored, and values must be exactly equal.
 *
 * @param <S> the assertion's own type
 * @param <A> the type of the actual value
 */
public abstract class ComparingAssert<S extends ComparingAssert<S, A>, A>
    extends AbstractAssert<S, A> {
  final CompareOptions options = new CompareOptions();

  ComparingAssert(A actual, Class<?> selfType) {
    super(actual, selfType);
  }

  abstract Optional<Difference> findDifference(@Nullable Object expected);

  @Override
  public S isEqualTo(@Nullable Object expected) {
    isNotNull();
    return failIfDifferent(findDifference(expected));
  }

  @Override
  public S isNotEqualTo(@Nullable Object other) {
    isNotNull();
    if (findDifference(other).isEmpty()) {
      throw failure("Expected actual to differ from other, but they are equal.");
    }
    return myself;
  }

  public S checkingRowOrder() {
    options.checkRowOrder();
    return myself;
  }

  public S checkingNullability() {
    options.checkNullability();
    return myself;
  }

  public S checkingMetadata() {
    options.checkMetadata();
    return myself;
  }

  public S ignoringColumnOrder() {
    options.ignoreColumnOrder();
    return myself;
  }

  public S ignoringArrayOrder() {
    options.ignoreArrayOrder();
    return myself;
  }

  /**
   * Excludes columns from both sides. A path such as {@code items.price} enters arrays and maps.
   */
  public S ignoringColumns(String... paths) {
    options.ignoreColumns(paths);
    return myself;
  }

  /** Sets columns that identify a row. The diff pairs rows by them, and no tolerance applies. */
  public S withKey(String... paths) {
    options.addKeyColumns(paths);
    return myself;
  }

  public S withTolerance(double absolute) {
    options.setAbsoluteTolerance(absolute);
    return myself;
  }

  /** Sets the tolerance as a fraction of the expected value, for floats, doubles and decimals. */
  public S withRelativeTolerance(double fraction) {
    options.setRelativeTolerance(fraction);
    return myself;
  }

  public S withTimeTolerance(Duration tolerance) {
    options.setTimeTolerance(tolerance);
    return myself;
  }

  /** Sets the maximum number of differing rows that a failure lists. */
  public S withMaxRows(int maxRows) {
    options.setMaxRows(maxRows);
    return myself;
  }

  final S failIfDifferent(Optional<Difference> result) {
    if (result.isPresent()) {
      Difference difference = result.get();
      throw failureWithActualExpected(
          difference.actual(), difference.expected(), "%s", difference.message());
    }
    return myself;
  }

  static IllegalArgumentException createExpectedTypeError(
      String supportedTypes, @Nullable Object expected) {
    String typeName = expected == null ? "null" : expected.getClass().getName();
    return new IllegalArgumentException(
        "expected must be " + supportedTypes + ", got " + typeName + ".");
  }
}
