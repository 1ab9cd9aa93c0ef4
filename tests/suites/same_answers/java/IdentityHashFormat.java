import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;

/** As with Avro's format, all instances are equal and each has its own hash code. */
public class IdentityHashFormat extends ParquetFileFormat {
  @Override
  public int hashCode() {
    return System.identityHashCode(this);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof IdentityHashFormat;
  }
}
