package dev.stoker.compare.engine;

import dev.stoker.compare.options.ComparisonSettings;
import dev.stoker.compare.support.SparkReflection;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import scala.collection.Iterator;
import scala.reflect.ClassTag$;
import scala.runtime.AbstractFunction2;

/**
 * A Spark job that computes one result for each partition of an RDD.
 *
 * <p>It is a named class because Spark's closure cleaner takes longer on a lambda than a small task
 * takes to run. Results are returned as Java-serialized bytes, so that their classes need no
 * registration with the user's serializer.
 *
 * @param <T> the type of the records
 * @param <R> the type of one partition's result
 */
abstract class PartitionJob<T, R extends Serializable>
    extends AbstractFunction2<TaskContext, Iterator<T>, byte[]> implements Serializable {
  private static final long serialVersionUID = 1;

  abstract R computePartition(int partitionIndex, Iterator<T> records);

  @Override
  public final byte[] apply(TaskContext task, Iterator<T> records) {
    return SerializationUtils.serialize(computePartition(task.partitionId(), records));
  }

  /** Runs the job, and returns the results in partition order. */
  @SuppressWarnings("unchecked")
  final List<R> collectResults(RDD<T> rdd, ComparisonSettings settings) {
    SparkContext context = rdd.context();
    if (!context.isLocal() || settings.addJarInLocalMode()) {
      addComparisonJarToContext(context);
    }
    List<R> results = new ArrayList<>();
    for (byte[] serialized :
        (byte[][]) context.runJob(rdd, this, ClassTag$.MODULE$.<byte[]>apply(byte[].class))) {
      try (ObjectInputStream input = new ObjectInputStream(new ByteArrayInputStream(serialized))) {
        results.add((R) input.readObject());
      } catch (IOException | ClassNotFoundException e) {
        return ExceptionUtils.rethrow(e);
      }
    }
    return results;
  }

  /** Makes this module's classes available to tasks, unless the context already has the jar. */
  private static void addComparisonJarToContext(SparkContext context) {
    URL jarUrl = PartitionJob.class.getProtectionDomain().getCodeSource().getLocation();
    String pathSuffix = jarUrl.getPath().substring(jarUrl.getPath().lastIndexOf('/'));
    if (pathSuffix.endsWith(".jar")
        && SparkReflection.listJars(context).stream()
            .noneMatch(path -> path.endsWith(pathSuffix))) {
      context.addJar(jarUrl.toString());
    }
  }
}
