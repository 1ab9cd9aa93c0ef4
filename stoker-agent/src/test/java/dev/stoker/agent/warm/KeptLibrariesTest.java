package dev.stoker.agent.warm;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeptLibrariesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "spark-sql_2.13-4.3.0.jar",
        "spark-sql-api_2.12-3.5.10.jar",
        "delta-spark_2.12-3.3.2.jar",
        "orc-core-2.1.3-shaded-protobuf.jar",
        "log4j-1.2-api-2.24.3.jar",
        "scala-library-2.13.18.jar",
        "netty-transport-native-epoll-4.2.7.Final-linux-x86_64.jar"
      })
  void keepsSparkAndItsDependencies(String fileName) {
    assertThat(KeptLibraries.readFileNamePredicate()).accepts(fileName);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "spark-testing-base_2.12-3.5.3_2.0.1.jar",
        "spark-fast-tests_2.13-1.3.0.jar",
        "spark-sql_2.13-4.3.0-tests.jar",
        "scalatest-core_2.13-3.2.19.jar",
        "junit-4.13.2.jar",
        "h2-2.3.232.jar",
        "json-path-2.9.0.jar",
        "surefire-booter-3.5.4.jar"
      })
  void reloadsLibrariesThatCanHoldTestState(String fileName) {
    assertThat(KeptLibraries.readFileNamePredicate()).rejects(fileName);
  }
}
