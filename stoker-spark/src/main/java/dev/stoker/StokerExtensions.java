package dev.stoker;

import dev.stoker.spark.Guards;
import org.apache.spark.sql.SparkSessionExtensions;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/**
 * Installs the guards in a session. {@link StokerPlugin} appends it to {@code
 * spark.sql.extensions}.
 */
public final class StokerExtensions extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    Guards.installRules(extensions);
    return BoxedUnit.UNIT;
  }
}
