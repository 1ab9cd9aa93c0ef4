package dev.stoker.compare.engine;

import dev.stoker.compare.codec.RecordCodec;
import dev.stoker.compare.support.SparkReflection;
import dev.stoker.compare.value.CompositeValue;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import scala.Option;
import scala.runtime.AbstractFunction0;

/** The actual or the expected side of a row comparison: its records, and their codec. */
public interface ComparisonInput {
  RecordCodec codec();

  /** Returns the rows if the driver can read them without running a job. */
  Optional<List<CompositeValue>> readLocalRows();

  /** Returns the records. Call it only inside {@link #runInActionExecutionContext}. */
  RDD<Object> getRecords();

  /** Runs {@code jobs} over the records in the environment that a user's action would have. */
  <T> T runInActionExecutionContext(Supplier<T> jobs);

  /** The internal rows of a DataFrame or a typed Dataset. */
  record DatasetInput(Dataset<?> dataset, RecordCodec codec) implements ComparisonInput {
    @Override
    public Optional<List<CompositeValue>> readLocalRows() {
      QueryExecution query = dataset.queryExecution();
      Object plan =
          query.analyzed() instanceof LocalRelation ? query.analyzed() : query.optimizedPlan();
      if (!(plan instanceof LocalRelation relation)) {
        return Optional.empty();
      }
      return Optional.of(
          SparkReflection.getLocalRows(relation).stream().map(codec::normalizeRecord).toList());
    }

    @Override
    @SuppressWarnings("unchecked")
    public RDD<Object> getRecords() {
      return (RDD<Object>) (RDD<?>) dataset.queryExecution().toRdd();
    }

    /** A SQL execution passes the session's jars to tasks, and completes observations. */
    @Override
    public <T> T runInActionExecutionContext(Supplier<T> jobs) {
      return SQLExecution.withNewExecutionId(
          dataset.queryExecution(),
          Option.apply("compare"),
          new AbstractFunction0<T>() {
            @Override
            public T apply() {
              return jobs.get();
            }
          });
    }
  }

  /** The elements of an RDD. */
  record RddInput(RDD<?> rdd, RecordCodec codec) implements ComparisonInput {
    @Override
    public Optional<List<CompositeValue>> readLocalRows() {
      return Optional.empty();
    }

    @Override
    @SuppressWarnings("unchecked")
    public RDD<Object> getRecords() {
      return (RDD<Object>) rdd;
    }

    @Override
    public <T> T runInActionExecutionContext(Supplier<T> jobs) {
      return jobs.get();
    }
  }
}
