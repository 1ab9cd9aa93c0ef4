package dev.stoker.core;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One thing that is wrong. Live runs, triage, scan and doctor all produce these.
 *
 * @param collateral the tests that failed only because of this
 * @param fingerprint stable across runs and line moves
 * @param count how often it happened
 * @param bytes the memory involved over all of those times, or 0
 * @param growth for a loop, the plan's size in each iteration
 */
public record Finding(
    String kind,
    Severity severity,
    @Nullable String test,
    @Nullable Location location,
    String message,
    String fix,
    List<String> collateral,
    String fingerprint,
    int count,
    long bytes,
    List<Evidence> evidence,
    List<Long> growth) {

  /** Starts a finding whose severity and fix are the catalogue's unless set. */
  public static Builder of(String kind, String message) {
    return new Builder(KindCatalogue.getKind(kind), message);
  }

  /** This finding and a repeat of it as one, told in the words of the larger. */
  public Finding mergeWith(Finding repeat) {
    boolean larger = count == 0 || (repeat.count > 0 && repeat.bytes > bytes / count);
    Finding representative = larger && repeat.count > 0 ? repeat : this;
    return new Finding(
        kind,
        representative.severity,
        representative.test,
        representative.location,
        representative.message,
        representative.fix,
        Stream.concat(collateral.stream(), repeat.collateral.stream()).distinct().toList(),
        fingerprint,
        count + repeat.count,
        bytes + repeat.bytes,
        representative.evidence,
        repeat.growth.size() > growth.size() ? repeat.growth : growth);
  }

  /** This finding with more evidence after its own. */
  public Finding withEvidence(List<Evidence> more) {
    List<Evidence> all = Stream.concat(evidence.stream(), more.stream()).toList();
    return new Finding(
        kind,
        severity,
        test,
        location,
        message,
        fix,
        collateral,
        fingerprint,
        count,
        bytes,
        all,
        growth);
  }

  /** Collects the parts of a finding. */
  public static final class Builder {
    private final Kind kind;
    private final String message;
    private final List<Evidence> evidence = new ArrayList<>();
    private Severity severity;
    private BuildTool tool = BuildTool.UNKNOWN;
    private @Nullable String test;
    private @Nullable Location location;
    private @Nullable String fix;
    private @Nullable String identity;
    private List<String> collateral = List.of();
    private List<Long> growth = List.of();
    private int count = 1;
    private long bytes;

    private Builder(Kind kind, String message) {
      this.kind = kind;
      this.message = message;
      this.severity = kind.severity();
    }

    public Builder severity(Severity severity) {
      this.severity = severity;
      return this;
    }

    /** Picks the catalogue's fix for this build tool. */
    public Builder tool(BuildTool tool) {
      this.tool = tool;
      return this;
    }

    public Builder test(@Nullable String test) {
      this.test = test;
      return this;
    }

    public Builder testIfUnset(@Nullable String running) {
      return test == null ? test(running) : this;
    }

    public Builder at(@Nullable Location location) {
      this.location = location;
      return this;
    }

    public Builder fix(String fix) {
      this.fix = fix;
      return this;
    }

    /**
     * What tells this finding from others of its kind in the same file, without a line number: the
     * enclosing function and the line's text, say. The default is the test's name.
     */
    public Builder identity(String identity) {
      this.identity = identity;
      return this;
    }

    public Builder collateral(List<String> tests) {
      this.collateral = List.copyOf(tests);
      return this;
    }

    public Builder evidence(List<Evidence> lines) {
      evidence.addAll(lines);
      return this;
    }

    public Builder growth(List<Long> sizes) {
      this.growth = List.copyOf(sizes);
      return this;
    }

    /** Zero adds collateral or growth to an earlier finding without counting it again. */
    public Builder count(int count) {
      this.count = count;
      return this;
    }

    public Builder bytes(long bytes) {
      this.bytes = bytes;
      return this;
    }

    public Finding build() {
      String file = location == null ? "" : location.file();
      String key = kind.id() + "\n" + file + "\n" + (identity == null ? test : identity);
      return new Finding(
          kind.id(),
          severity,
          test,
          location,
          Redaction.clean(message),
          fix == null ? kind.getFix(tool) : fix,
          collateral,
          UUID.nameUUIDFromBytes(key.getBytes(StandardCharsets.UTF_8)).toString(),
          count,
          bytes,
          List.copyOf(evidence),
          growth);
    }
  }
}
