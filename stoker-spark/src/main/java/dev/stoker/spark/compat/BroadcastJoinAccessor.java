package dev.stoker.spark.compat;

import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.io.CompressionCodec;
import org.apache.spark.io.CompressionCodec$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.HashedRelationBroadcastMode;

/** The members behind a broadcast join whose signatures differ by version. */
public final class BroadcastJoinAccessor {
  private static final String JOIN = "org.apache.spark.sql.execution.joins.BaseJoinExec";
  private static final ReflectiveSparkMember LEFT_KEYS =
      ReflectiveSparkMember.method("leftKeys", 0, JOIN);
  private static final ReflectiveSparkMember RIGHT_KEYS =
      ReflectiveSparkMember.method("rightKeys", 0, JOIN);
  private static final ReflectiveSparkMember MODE_KEYS =
      ReflectiveSparkMember.method(
          "key", 0, "org.apache.spark.sql.execution.joins.HashedRelationBroadcastMode");
  private static final ReflectiveSparkMember CREATE_CODEC =
      ReflectiveSparkMember.method(
          "createCodec",
          types -> types.length == 1 && types[0].isAssignableFrom(SparkConf.class),
          "org.apache.spark.io.CompressionCodec$");

  private BroadcastJoinAccessor() {}

  public static List<Expression> getLeftKeys(BaseJoinExec join) {
    return ScalaInterop.toJavaList(LEFT_KEYS.invoke(join));
  }

  public static List<Expression> getRightKeys(BaseJoinExec join) {
    return ScalaInterop.toJavaList(RIGHT_KEYS.invoke(join));
  }

  public static List<Expression> getKeys(HashedRelationBroadcastMode mode) {
    return ScalaInterop.toJavaList(MODE_KEYS.invoke(mode));
  }

  /** Creates the codec with which Spark compresses the rows that it collects for a broadcast. */
  public static CompressionCodec createCodec(SparkConf conf) {
    return CREATE_CODEC.invoke(CompressionCodec$.MODULE$, conf);
  }
}
