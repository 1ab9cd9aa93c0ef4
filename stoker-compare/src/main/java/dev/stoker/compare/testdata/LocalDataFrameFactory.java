package dev.stoker.compare.testdata;

import dev.stoker.compare.support.SparkReflection;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** Creates DataFrames whose rows are on the driver, so that reading one runs no job. */
public final class LocalDataFrameFactory {
  private LocalDataFrameFactory() {}

  /** Each of {@code rows} is a {@code Row}, a list, an array, or a map from names to values. */
  public static Dataset<Row> createDataFrame(SparkSession spark, StructType schema, List<?> rows) {
    LiteralRowConverter converter = new LiteralRowConverter(getSessionTimeZone(spark));
    List<Row> converted = new ArrayList<>();
    for (Object row : rows) {
      converted.add(converter.convertRow(row, schema, converted.size() + 1));
    }
    return spark.createDataFrame(converted, schema);
  }

  public static ZoneId getSessionTimeZone(SparkSession spark) {
    return SparkReflection.parseZoneId(spark.conf().get("spark.sql.session.timeZone"));
  }
}
