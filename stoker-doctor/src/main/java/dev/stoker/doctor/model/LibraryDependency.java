package dev.stoker.doctor.model;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A library that a JVM build declares directly. */
public record LibraryDependency(
    String group, VariableExpandedText artifact, Optional<VariableExpandedText> version) {
  private static final Pattern SCALA_SUFFIX = Pattern.compile(".*_(2\\.1\\d)");

  public boolean isSparkModule() {
    return group.equals("org.apache.spark");
  }

  public boolean isScalaLibrary() {
    return group.equals("org.scala-lang") && artifact.text().equals("scala-library");
  }

  /** Returns the Scala binary version, such as {@code 2.13}, that the library is built for. */
  public Optional<String> findScalaBinaryVersion() {
    if (isScalaLibrary()) {
      return version
          .map(VariableExpandedText::text)
          .filter(text -> text.matches("2\\.1\\d\\..*"))
          .map(text -> text.substring(0, 4));
    }
    Matcher suffix = SCALA_SUFFIX.matcher(artifact.text());
    return suffix.matches() ? Optional.of(suffix.group(1)) : Optional.empty();
  }
}
