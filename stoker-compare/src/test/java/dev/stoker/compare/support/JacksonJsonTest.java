package dev.stoker.compare.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class JacksonJsonTest {
  @Property(seed = "1", tries = 200)
  void stringsRoundTripAsKeysAndValues(@ForAll String key, @ForAll List<String> values) {
    Object value = Map.of(key, values);
    assertThat(JacksonJson.parseJson(JacksonJson.toJson(value))).isEqualTo(value);
  }

  @Example
  void preservesTextOfNumbersAndLiterals() {
    String json = "{\"a\":[1.50,1e0,123456789012345678901234567890,true,null],\"b\":NaN}";
    assertThat(JacksonJson.toJson(JacksonJson.parseJson(json))).isEqualTo(json);
  }
}
