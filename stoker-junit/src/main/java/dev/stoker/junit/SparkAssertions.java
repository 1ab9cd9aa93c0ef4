package dev.stoker.junit;

import org.apache.spark.api.java.JavaRDDLike;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.types.StructType;

/**
 * The entry point of Stoker's assertions. It can be statically imported together with AssertJ's.
 */
public final class SparkAssertions {
  private SparkAssertions() {}

  public static FrameAssert assertThat(Dataset<?> actual) {
    return new FrameAssert(actual);
  }

  public static SchemaAssert assertThat(StructType actual) {
    return new SchemaAssert(actual);
  }

  public static RddAssert assertThat(RDD<?> actual) {
    return new RddAssert(actual);
  }

  public static RddAssert assertThat(JavaRDDLike<?, ?> actual) {
    return new RddAssert(actual.rdd());
  }
}
