import dev.stoker.core.Json;
import dev.stoker.core.Settings;
import dev.stoker.report.Report;
import dev.stoker.report.ReportPublisher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Publishes each given report.json again in its directory, for the browser tests. */
final class Republish {
  private Republish() {}

  public static void main(String[] reportFiles) throws IOException {
    for (String name : reportFiles) {
      Path file = Path.of(name);
      Report report = Json.read(Files.readString(file), Report.class);
      System.out.print(
          ReportPublisher.publish(report, Settings.DEFAULTS, file.getParent(), Map.of()).text());
    }
  }
}
