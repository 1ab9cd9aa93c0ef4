package dev.stoker.compare.engine;

import dev.stoker.compare.codec.InternalRowCodec;
import dev.stoker.compare.codec.RecordCodec;
import dev.stoker.compare.diff.Difference;
import dev.stoker.compare.diff.RowDiffEntry;
import dev.stoker.compare.diff.RowDiffFormatter;
import dev.stoker.compare.diff.SchemaComparator;
import dev.stoker.compare.options.ColumnOptions;
import dev.stoker.compare.options.ColumnPath;
import dev.stoker.compare.options.ComparisonSettings;
import dev.stoker.compare.support.InputValidationException;
import dev.stoker.compare.value.CompositeValue;
import dev.stoker.compare.value.ValueEquivalence;
import dev.stoker.compare.value.ValueFormatter;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.collection.Iterator;

/**
 * Compares two columns of one DataFrame, row by row, in one pass.
 *
 * <p>So that the diff shows the other columns, each side is the whole row. Both sides drop the
 * expected column, and the expected side has its value under the name of the actual column.
 */
public final class ColumnPairComparator {
  private ColumnPairComparator() {}

  public static Optional<Difference> findDifference(
      Dataset<?> dataset,
      String actualColumn,
      String expectedColumn,
      ComparisonSettings settings,
      RowDiffFormatter formatter) {
    ColumnOptions columnOptions = settings.columnOptions();
    int actualOrdinal = findOrdinal(dataset, actualColumn, "as the actual column");
    int expectedOrdinal = findOrdinal(dataset, expectedColumn, "as the expected column");
    if (actualOrdinal == expectedOrdinal) {
      throw new InputValidationException(
          "The actual and the expected column must differ, but both are '%s'."
              .formatted(actualColumn));
    } else if (columnOptions.isIgnored(ColumnPath.ROOT.appendField(actualColumn))) {
      throw new InputValidationException(
          "The actual column '%s' is in the ignored columns, so the comparison cannot fail."
              .formatted(actualColumn));
    }
    StructField[] fields = dataset.schema().fields();
    StructField[] swappedFields = fields.clone();
    swappedFields[actualOrdinal] = renameField(fields[actualOrdinal], expectedColumn);
    swappedFields[expectedOrdinal] = renameField(fields[expectedOrdinal], actualColumn);
    StructField[] expectedFields = fields.clone();
    expectedFields[actualOrdinal] = swappedFields[expectedOrdinal];
    StructType actualSchema = createSchemaWithout(fields, expectedOrdinal);
    StructType expectedSchema = createSchemaWithout(expectedFields, expectedOrdinal);
    return SchemaComparator.findDifference(actualSchema, expectedSchema, settings)
        .or(
            () ->
                compareValues(
                    dataset,
                    new ColumnComparisonJob(
                        new InternalRowCodec(dataset.schema(), actualSchema, columnOptions),
                        new InternalRowCodec(
                            new StructType(swappedFields), actualSchema, columnOptions),
                        settings),
                    "Column %s differs from %s".formatted(actualColumn, expectedColumn),
                    settings,
                    formatter));
  }

  private static Optional<Difference> compareValues(
      Dataset<?> dataset,
      ColumnComparisonJob job,
      String summaryPrefix,
      ComparisonSettings settings,
      RowDiffFormatter formatter) {
    ComparisonInput input = new ComparisonInput.DatasetInput(dataset, job.actualCodec);
    DifferingRows total = new DifferingRows();
    for (DifferingRows partition :
        input.runInActionExecutionContext(() -> job.collectResults(input.getRecords(), settings))) {
      total.comparedCount += partition.comparedCount;
      total.differingCount += partition.differingCount;
      total.sample.addAll(partition.sample);
    }
    if (total.differingCount == 0) {
      return Optional.empty();
    }
    String summary =
        "%s in %s of %s."
            .formatted(
                summaryPrefix,
                ValueFormatter.formatCount(total.differingCount),
                ValueFormatter.formatRowCount(total.comparedCount));
    boolean isTruncated = total.differingCount > total.sample.size();
    return Optional.of(formatter.formatSummaryAndChangeTable(summary, total.sample, isTruncated));
  }

  private static int findOrdinal(Dataset<?> dataset, String name, String usage) {
    List<String> columnNames = List.of(dataset.columns());
    if (!columnNames.contains(name)) {
      throw ColumnPath.createUnknownColumnError(name, columnNames, usage);
    } else if (columnNames.indexOf(name) != columnNames.lastIndexOf(name)) {
      throw new InputValidationException(
          "The DataFrame has more than one column named '" + name + "'.");
    }
    return columnNames.indexOf(name);
  }

  private static StructField renameField(StructField field, String name) {
    return new StructField(name, field.dataType(), field.nullable(), field.metadata());
  }

  private static StructType createSchemaWithout(StructField[] fields, int excludedOrdinal) {
    List<StructField> remaining = new ArrayList<>(List.of(fields));
    remaining.remove(excludedOrdinal);
    return new StructType(remaining.toArray(StructField[]::new));
  }

  private static final class DifferingRows implements Serializable {
    private static final long serialVersionUID = 1;

    long comparedCount;
    long differingCount;
    final List<RowDiffEntry> sample = new ArrayList<>();
  }

  private static final class ColumnComparisonJob extends PartitionJob<Object, DifferingRows> {
    private static final long serialVersionUID = 1;

    private final RecordCodec actualCodec;
    private final RecordCodec expectedCodec;
    private final ValueEquivalence equivalence;
    private final int maxSampleSize;

    ColumnComparisonJob(
        RecordCodec actualCodec, RecordCodec expectedCodec, ComparisonSettings settings) {
      this.actualCodec = actualCodec;
      this.expectedCodec = expectedCodec;
      this.equivalence = settings.equivalence();
      this.maxSampleSize = settings.maxRows();
    }

    @Override
    DifferingRows computePartition(int partitionIndex, Iterator<Object> records) {
      DifferingRows result = new DifferingRows();
      while (records.hasNext()) {
        Object record = records.next();
        CompositeValue actual = actualCodec.normalizeRecord(record);
        CompositeValue expected = expectedCodec.normalizeRecord(record);
        result.comparedCount++;
        if (!equivalence.areEqual(actual, expected) && result.differingCount++ < maxSampleSize) {
          result.sample.add(new RowDiffEntry(actual, expected, 1, ""));
        }
      }
      return result;
    }
  }
}
