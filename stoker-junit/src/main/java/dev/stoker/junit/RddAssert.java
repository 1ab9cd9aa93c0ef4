package dev.stoker.junit;

import dev.stoker.compare.SparkComparisons;
import dev.stoker.compare.diff.Difference;
import java.util.List;
import java.util.Optional;
import org.apache.spark.api.java.JavaRDDLike;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import org.jspecify.annotations.Nullable;

/** Assertions on an RDD. {@code isEqualTo} takes another one, or a list of its elements. */
public class RddAssert extends ComparingAssert<RddAssert, RDD<?>> {
  public RddAssert(RDD<?> actual) {
    super(actual, RddAssert.class);
  }

  @Override
  Optional<Difference> findDifference(@Nullable Object expected) {
    if (expected instanceof RDD<?> rdd) {
      return SparkComparisons.compareRdds(actual.toJavaRDD(), rdd.toJavaRDD(), options);
    } else if (expected instanceof JavaRDDLike<?, ?> rdd) {
      return findDifference(rdd.rdd());
    } else if (expected instanceof List<?> elements) {
      JavaSparkContext context = JavaSparkContext.fromSparkContext(actual.context());
      return findDifference(context.parallelize(elements, 1));
    }
    throw createExpectedTypeError("an RDD or a List", expected);
  }
}
