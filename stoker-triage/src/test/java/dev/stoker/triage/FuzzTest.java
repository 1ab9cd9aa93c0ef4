package dev.stoker.triage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.core.Finding;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class FuzzTest {
  private static final List<String> INPUTS =
      Stream.concat(
              Recordings.listLogNames().stream(),
              Stream.of(
                  "xdist-two-jvms.xml",
                  "pytest-tb-line.log",
                  "pytest-tb-native.log",
                  "surefire-forks-reports/TEST-shop.AmountsTest.xml"))
          .map(Recordings::readText)
          .toList();

  @Property(seed = "1", tries = 100)
  void findingsDoNotDependOnWriteBoundaries(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    String log = INPUTS.get(random.nextInt(Recordings.listLogNames().size()));
    byte[] bytes = log.getBytes(UTF_8);
    Triage triage = new Triage();
    OutputStream sink = triage.openLogSink("input");
    for (int index = 0, count; index < bytes.length; index += count) {
      count = Math.min(bytes.length - index, random.nextInt(200));
      sink.write(bytes, index, count);
    }
    assertThat(triage.computeFindings()).isEqualTo(Recordings.triageText(log));
  }

  @Property(seed = "2", tries = 1500)
  void corruptedInputYieldsWellFormedFindings(@ForAll long seed) {
    Random random = new Random(seed);
    List<String> lines = new ArrayList<>(pickRecordingLines(random));
    for (int editCount = random.nextInt(60); editCount > 0; editCount--) {
      int index = random.nextInt(lines.size());
      String line = lines.get(index);
      int splitOffset = random.nextInt(line.length() + 1);
      List<String> donorLines = random.nextInt(10) == 0 ? pickRecordingLines(random) : lines;
      String donorLine = donorLines.get(random.nextInt(donorLines.size()));
      switch (random.nextInt(5)) {
        case 0 -> lines.set(index, line.substring(0, splitOffset));
        case 1 -> lines.set(index, line.substring(splitOffset));
        case 2 ->
            lines.set(
                index,
                line.substring(0, splitOffset)
                    + (char) random.nextInt(160)
                    + line.substring(splitOffset));
        case 3 -> lines.set(index, line.substring(0, splitOffset) + donorLine);
        default -> lines.add(index, donorLine);
      }
    }
    if (random.nextBoolean()) {
      lines.addAll(random.nextInt(lines.size()), pickRecordingLines(random));
    }
    for (Finding finding :
        Recordings.readBytes(String.join("\n", lines).getBytes(UTF_8)).computeFindings()) {
      assertThat(finding.toString()).doesNotContainPattern("[\\p{Cc}&&[^\\t\\n]]");
      assertThat(finding.evidence())
          .isNotEmpty()
          .allMatch(e -> e.text().length() < 600 && e.source().line() > 0);
      assertThat(finding.collateral())
          .doesNotHaveDuplicates()
          .noneMatch(test -> test.equals(finding.test()));
    }
  }

  private static List<String> pickRecordingLines(Random random) {
    return List.of(INPUTS.get(random.nextInt(INPUTS.size())).split("\n"));
  }
}
