package dev.stoker.compare;

import dev.stoker.compare.support.SparkReflection;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.types.StructType;
import scala.Product;

/** A running streaming query that a test feeds one batch at a time. Close it to stop the query. */
public final class StreamRun implements AutoCloseable {
  private static final String SHUFFLE_PARTITIONS_KEY = "spark.sql.shuffle.partitions";

  /** A query with processing-time timers runs micro-batches indefinitely and is never idle. */
  private static final int MAX_BATCHES_PER_FEED = 10;

  private final SparkSession spark;
  private final StructType outputSchema;
  private final List<Product> planLeaves;
  private final boolean isCompleteMode;
  private final Path checkpointDirectory;
  private final StreamingQuery query;

  // Guarded by this object's lock, because the query's thread also accesses them.
  private final List<Row> outputRows = new ArrayList<>();
  private int returnedRowCount;
  private int batchCountSinceFeed;
  private CompletableFuture<Boolean> feedCompletion = new CompletableFuture<>();

  /** Starts {@code stream} with {@code outputMode} append, update or complete. */
  public StreamRun(Dataset<?> stream, String outputMode) {
    String mode = outputMode.toLowerCase(Locale.ROOT);
    if (!stream.isStreaming()) {
      throw new BadInputException(
          "stream must be a streaming DataFrame, got a batch DataFrame; build it from the frame of"
              + " a stream input.");
    } else if (!List.of("append", "update", "complete").contains(mode)) {
      throw new BadInputException(
          "The output mode must be append, update or complete, got '" + outputMode + "'.");
    }
    spark = stream.sparkSession();
    outputSchema = stream.schema();
    isCompleteMode = mode.equals("complete");
    planLeaves = SparkReflection.collectPlanLeaves(stream.queryExecution().analyzed());

    // The state store writes files for each partition and batch, so default to one partition.
    // Setting that on a clone leaves the user's session unchanged.
    SparkSession querySession = SparkReflection.cloneSession(spark);
    if (querySession.conf().get(SHUFFLE_PARTITIONS_KEY, null) == null) {
      querySession.conf().set(SHUFFLE_PARTITIONS_KEY, "1");
    }
    Dataset<Row> queryDataFrame = SparkReflection.copyToSession(stream, querySession);
    try {
      checkpointDirectory = Files.createTempDirectory("stoker-stream");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    try {
      DataStreamWriter<Row> writer = queryDataFrame.writeStream().outputMode(mode);
      SparkReflection.setWriterOption(writer, "checkpointLocation", "file:" + checkpointDirectory);
      query =
          writer
              .foreachBatch(
                  (VoidFunction2<Dataset<Row>, Long>) (batch, id) -> collectOutputBatchRows(batch))
              .start();
    } catch (Exception e) {
      FileUtils.deleteQuietly(checkpointDirectory.toFile());
      throw ExceptionUtils.<RuntimeException>rethrow(e);
    }
  }

  /** Feeds a text table; see {@link #feed(StreamInput, Dataset)}. */
  public Dataset<Row> feed(StreamInput input, String table) {
    return feed(input, TestDataFrameFactory.parseTable(input.spark, input.schema, table));
  }

  /** Feeds rows; see {@link #feed(StreamInput, Dataset)}. */
  public Dataset<Row> feed(StreamInput input, Row... rows) {
    return feed(
        input, TestDataFrameFactory.createFromRows(input.spark, input.schema, List.of(rows)));
  }

  /**
   * Adds {@code batch} to {@code input}, waits until the query has processed it, and returns the
   * rows that the query emitted. In complete mode that is the whole result.
   */
  public Dataset<Row> feed(StreamInput input, Dataset<Row> batch) {
    if (!query.isActive() && query.exception().isEmpty()) {
      throw new BadInputException("Cannot feed a batch: the stream is closed.");
    } else if (planLeaves.stream().noneMatch(input::isSourceOfPlanLeaf)) {
      throw new BadInputException(
          "The running query does not read the stream input with schema "
              + input.schema.catalogString()
              + ".");
    }
    input.addBatch(batch);
    CompletableFuture<Boolean> completion = new CompletableFuture<>();
    synchronized (this) {
      batchCountSinceFeed = 0;
      feedCompletion = completion;
    }
    awaitIdleOrBatchLimit(completion);
    synchronized (this) {
      Dataset<Row> emitted = createOutputDataFrame(isCompleteMode ? 0 : returnedRowCount);
      returnedRowCount = outputRows.size();
      return emitted;
    }
  }

  /** Returns all rows emitted so far; in complete mode, the latest result. */
  public Dataset<Row> output() {
    return createOutputDataFrame(0);
  }

  private synchronized Dataset<Row> createOutputDataFrame(int fromIndex) {
    List<Row> rows = new ArrayList<>(outputRows.subList(fromIndex, outputRows.size()));
    return spark.createDataFrame(rows, outputSchema);
  }

  private void collectOutputBatchRows(Dataset<Row> batch) {
    List<Row> rows = batch.collectAsList();
    synchronized (this) {
      if (isCompleteMode) {
        outputRows.clear();
      }
      outputRows.addAll(rows);
      if (++batchCountSinceFeed >= MAX_BATCHES_PER_FEED) {
        feedCompletion.complete(true);
      }
    }
  }

  /**
   * Blocks until the query is idle or fails, or {@link #collectOutputBatchRows} reaches the batch
   * limit.
   */
  private void awaitIdleOrBatchLimit(CompletableFuture<Boolean> completion) {
    Runnable completeWhenIdle =
        () -> {
          try {
            query.processAllAvailable();
            completion.complete(true);
          } catch (Throwable failure) {
            completion.completeExceptionally(failure);
          }
        };
    Thread waitingThread = new Thread(completeWhenIdle, "stoker-stream-feed");
    waitingThread.setDaemon(true);
    waitingThread.start();
    try {
      completion.get();
    } catch (ExecutionException e) {
      ExceptionUtils.rethrow(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      ExceptionUtils.rethrow(e);
    } finally {
      waitingThread.interrupt();
    }
  }

  @Override
  public void close() {
    try {
      query.stop();
    } catch (TimeoutException e) {
      ExceptionUtils.rethrow(e);
    } finally {
      FileUtils.deleteQuietly(checkpointDirectory.toFile());
    }
  }
}
