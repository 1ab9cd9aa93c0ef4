package dev.stoker.triage.signature;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.core.KindCatalogue;
import dev.stoker.core.signature.LogKindDefinition;
import dev.stoker.triage.Recordings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class LogKindDefinitionTest {
  private final Map<String, LogKindDefinition> kinds =
      Arrays.stream(KindCatalogue.readEntries(LogKindDefinition.CatalogEntry[].class))
          .filter(entry -> entry.log() != null)
          .collect(
              Collectors.toMap(
                  LogKindDefinition.CatalogEntry::id, LogKindDefinition.CatalogEntry::log));

  @Test
  void everyKindHasARecording() {
    List<String> recordedKinds =
        Recordings.readExpectedRows().values().stream()
            .flatMap(List::stream)
            .map(row -> row.split(" ")[0])
            .toList();
    assertThat(recordedKinds).containsAll(kinds.keySet());
  }

  @Test
  void everyKindIsInTheManual() throws IOException {
    assertThat(Files.readString(Path.of("../docs/triage.md")))
        .contains(kinds.keySet().stream().map(id -> "`" + id + "`").toList());
  }

  /** FailureFindingBuilder relies on this to sort each cause before its symptoms. */
  @Test
  void kindHasMoreCauseKindsThanEachOfItsCauses() {
    kinds.forEach(
        (id, kind) ->
            assertThat(kind.causeKinds())
                .as(id)
                .allMatch(
                    cause -> kinds.get(cause).causeKinds().size() < kind.causeKinds().size()));
  }
}
