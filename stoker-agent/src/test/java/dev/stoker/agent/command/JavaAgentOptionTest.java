package dev.stoker.agent.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class JavaAgentOptionTest {
  private static final String VARIABLE = "JAVA_TOOL_OPTIONS";

  @Property(seed = "1", tries = 300)
  void removalRestoresUserOptions(
      @ForAll @Chars({'-', 'D', '=', ' ', '"', '$'}) @StringLength(max = 12) String userOptions,
      @ForAll @Chars({'a', '/', ' ', '='}) @StringLength(max = 6) String directory) {
    String option = "-javaagent:" + directory + "/stoker-agent.jar=" + directory;
    String appended = option.contains(" ") ? '"' + option + '"' : option;
    Map<String, String> environment = new HashMap<>();
    environment.put(VARIABLE, userOptions.isEmpty() ? appended : userOptions + " " + appended);

    assertThat(JavaAgentOption.removeFrom(environment)).contains(option);
    assertThat(environment.get(VARIABLE)).isEqualTo(userOptions.isEmpty() ? null : userOptions);
  }

  @Test
  void removalKeepsOtherAgents() {
    Map<String, String> environment = new HashMap<>();
    environment.put(VARIABLE, "-javaagent:/stoker-agent.jar=/run -javaagent:jacoco.jar=append");

    assertThat(JavaAgentOption.removeFrom(environment)).isPresent();
    assertThat(JavaAgentOption.removeFrom(environment)).isEmpty();
    assertThat(environment).isEqualTo(Map.of(VARIABLE, "-javaagent:jacoco.jar=append"));
  }
}
