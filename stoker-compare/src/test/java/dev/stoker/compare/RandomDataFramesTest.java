package dev.stoker.compare;

import static dev.stoker.compare.CompareFixtures.SPARK;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/** For random nested schemas: a shuffled copy is equal, and the diff locates any single edit. */
@Tag("spark")
@Tag("randomized")
class RandomDataFramesTest {
  @Property(seed = "1", tries = 200, shrinking = ShrinkingMode.OFF)
  void locatesEditsOnDriver(@ForAll Random random) {
    assertEditsAreLocated(random, CompareFixtures.createOptions());
  }

  @Property(seed = "2", tries = 4, shrinking = ShrinkingMode.OFF)
  void locatesEditsInTasks(@ForAll Random random) {
    assertEditsAreLocated(
        random, CompareFixtures.forceDistributed(CompareFixtures.createOptions()));
  }

  @Tag("slow")
  @Property(seed = "3", tries = 40, shrinking = ShrinkingMode.OFF)
  void locatesEditsInTasksWithMoreTries(@ForAll Random random) {
    locatesEditsInTasks(random);
  }

  private static void assertEditsAreLocated(Random random, CompareOptions options) {
    if (random.nextBoolean()) {
      // These tolerances exercise the tolerance code, and are too small to hide a mutation.
      options.setRelativeTolerance(1e-9).setTimeTolerance(Duration.ofNanos(1));
    }
    RandomRowGenerator generator = new RandomRowGenerator(random);
    StructType dataType = generator.generateStructType(3);
    StructType schema = new StructType().add("id", "int").add("data", dataType);
    List<Row> rows = new ArrayList<>();
    for (int id = random.nextInt(12); id >= 0; id--) {
      rows.add(RowFactory.create(100 + id, generator.generateRow(dataType)));
    }
    Function<List<Row>, String> shuffleAndDiff =
        edited -> {
          Collections.shuffle(edited, random);
          return CompareFixtures.getDiffMessage(
              SPARK.createDataFrame(edited, schema), SPARK.createDataFrame(rows, schema), options);
        };
    int index = random.nextInt(rows.size());
    Row editedRow = rows.get(index);

    assertThat(shuffleAndDiff.apply(new ArrayList<>(rows))).isEqualTo("equal");

    List<Row> changed = new ArrayList<>(rows);
    RandomRowGenerator.Mutation mutation = generator.mutateValue(editedRow.get(1), dataType, "");
    changed.set(index, RowFactory.create(editedRow.get(0), mutation.value()));
    assertThat(shuffleAndDiff.apply(changed))
        .contains(
            ": 1 row changed (", "\n~ " + editedRow.get(0), "\n    data." + mutation.path() + ":");

    List<Row> dropped = new ArrayList<>(rows);
    dropped.remove(index);
    assertThat(shuffleAndDiff.apply(dropped))
        .contains(": 1 row missing (", "\n- " + editedRow.get(0));

    List<Row> duplicated = new ArrayList<>(rows);
    duplicated.add(editedRow);
    assertThat(shuffleAndDiff.apply(duplicated))
        .contains(
            ": 1 row unexpected (", "\n+ " + editedRow.get(0), "(2 in actual, 1 in expected)");
  }
}
