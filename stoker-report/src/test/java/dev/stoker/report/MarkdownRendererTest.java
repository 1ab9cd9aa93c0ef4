package dev.stoker.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stoker.core.Evidence;
import dev.stoker.core.Finding;
import java.util.List;
import org.junit.jupiter.api.Test;

class MarkdownRendererTest {
  @Test
  void escapesMarkupInUserText() {
    Finding finding =
        Finding.of("test-failure", "<img src=x> [a](b)\n# c")
            .test("t[`x`]")
            .fix("Paste:\n<argLine/>")
            .evidence(List.of(Evidence.of("```\n</details>")))
            .build();

    assertThat(ReportFormat.MARKDOWN.render(Report.of(List.of(finding))))
        .isEqualTo(
            """
            ## Stoker: 1 error.

            ### A test failed for its own reasons

            **error** `test-failure` in `` t[`x`] ``

            \\<img src=x\\> \\[a\\](b)<br>\\# c

            **Fix:** Paste:

            ```
            <argLine/>
            ```

            <details><summary>Evidence</summary>

            ````
            ```
            </details>
            ````

            </details>
            """);
  }
}
