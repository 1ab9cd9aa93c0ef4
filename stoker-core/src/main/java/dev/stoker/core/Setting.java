package dev.stoker.core;

import java.util.regex.Pattern;

/** Every {@code spark.stoker.*} key. {@code docs/settings.md} is generated from this list. */
public enum Setting {
  ENABLED(Role.GENERAL, "enabled", "Turns all of Stoker on or off."),
  LIKE_PRODUCTION(
      "likeProduction",
      "false",
      "true|false",
      "Turns off every fast path and guard that is not itself set. Clean-up and reports stay."),
  ISOLATION(
      "isolation",
      "auto",
      "auto|report|full",
      "`full` removes what a scope created when the scope ends. `report` only reports it. `auto` is"
          + " `full` in Stoker's own sessions and `report` in a suite's."),
  REPORT_DIR(
      "reportDir",
      "",
      ".*",
      "Where the report goes. Test runs default to `.stoker/report`; a cluster job writes none."),
  FAIL_ON("failOn", "", "[a-z0-9, -]*", "Kinds of finding, comma-separated, that fail the run."),
  BASELINE("baseline", "", ".*", "A file of accepted findings, which are left out of the report."),
  WRITE_BASELINE(
      "writeBaseline",
      "false",
      "true|false",
      "Accepts this run's findings into the baseline file."),

  // The daily loop
  DEBUG(
      "debug",
      "false",
      "true|false",
      "Serves the Spark UI on loopback with full history, labels jobs by test, and holds at the"
          + " first failure."),
  TEST_TIMEOUT(
      "testTimeout", "0", "\\d{1,6}", "Seconds after which a test is cancelled; 0 is never."),
  KEEP_WARM("keepWarm", "false", "true|false", "Keeps the test JVM for the next run."),
  WARM_IDLE("warmIdleSeconds", "1800", "\\d{1,6}", "How long a kept JVM waits for a run."),
  WORKER_SETUP(
      Role.GUARD,
      "workerSetup",
      "Gives Python workers pytest's interpreter, import path and coverage."),
  READABLE_ERRORS(
      Role.GENERAL, "readableErrors", "Leaves Py4J and Java frames out of pytest's failures."),

  // Clean-up
  BOUND_HISTORY(
      Role.CLEAN_UP,
      "boundHistory",
      "false",
      "true|false",
      "Retains 100 finished queries instead of 1,000, and 32 MB of file listings instead of 250."),
  TEMP_DIRECTORIES(
      Role.CLEAN_UP,
      "ownFolders",
      "auto",
      "auto|true|false",
      "`auto` keeps Spark's temporary directories where a later run can remove them after a kill."
          + " `true` also gives each JVM a temporary warehouse and metastore."),

  // Environment
  METASTORE_GUARD(
      Role.GUARD,
      "metastoreGuard",
      "Gives a JVM a temporary metastore and warehouse when another JVM of the run has locked Derby's."),
  OPEN_MODULES(
      Role.GUARD,
      "openModules",
      "Opens the JDK packages that Spark needs. Not read from a Spark conf."),

  // Memory
  SPILL_LEAKS(
      Role.GUARD, "offloadLeaks", "Spills leaked caches to disk when the heap is nearly full."),
  SIZE_HEAP(Role.GUARD, "sizeHeap", "Chooses the test JVM's heap where none is set."),
  WORKERS("workers", "0", "\\d{1,4}", "How many test JVMs run at once; 0 reads it from the build."),
  SMALL_HEAP(Role.GUARD, "smallHeap", "Lowers Spark's reserve so that it runs in under 450 MB."),
  CONTAIN_CRASHES(Role.GUARD, "containCrashes", "Makes one crash fail one test."),
  GC_THRASHING_SECONDS(
      "wedgeSeconds",
      "30",
      "\\d{1,6}",
      "How long a JVM under pytest may do little but collect garbage before it is replaced."),
  MAX_RESTARTS("maxRestarts", "5", "\\d{1,4}", "How often pytest replaces a dead JVM."),

  // Broadcasts
  BROADCAST_GUARD(
      Role.GUARD, "broadcastGuard", "Runs a join without its broadcast when that cannot fit."),
  BROADCAST_LIMIT(
      "broadcastLimit",
      "0",
      "\\d{1,18}",
      "The most heap, in bytes, that one broadcast may need; 0 allows whatever is free."),

  // Plans
  PLAN_GUARD(
      Role.GUARD, "planGuard", "Cuts the plan of a cache loop that stock Spark cannot finish."),
  RULE_GUARD(Role.GUARD, "ruleGuard", "Bounds an optimizer rule that is exponential for a query."),
  PLAN_THRESHOLD(
      "planGuard.threshold",
      "auto",
      "\\d{1,9}|auto",
      "The number of printed nodes past which a cached physical plan is cut. `auto` cuts where the"
          + " heap or the stack would run out."),
  PLAN_ANALYZED_THRESHOLD(
      "planGuard.analyzedThreshold",
      "auto",
      "\\d{1,9}|auto",
      "The number of nodes past which a cached analyzed plan is cut. `auto` cuts only where stock"
          + " Spark cannot finish."),
  STACK_GUARD(
      Role.GUARD, "stackGuard", "Runs a job on a large stack when its RDD lineage is too deep."),
  CLEAN_CHECKPOINTS(
      "cleanCheckpoints",
      "auto",
      "auto|true|false",
      "`true` removes the run's RDD checkpoints once they are unused. `auto` removes those of a test"
          + " run when its JVM exits, and keeps those of a job."),

  // Fast paths for PySpark
  LAUNCH(
      Role.FAST_PATH, "fast.launch", "Waits less for PySpark's JVM. Not read from a Spark conf."),
  LOCAL_ROWS(Role.FAST_PATH, "fast.localRows", "Reads a local list's rows with no Python worker."),
  PY4J_LOOKUPS(Role.FAST_PATH, "fast.py4jLookups", "Looks up each JVM class and method once."),
  PY4J_LISTS(Role.FAST_PATH, "fast.py4jLists", "Sends a list to the JVM in one round trip."),
  PY4J_RELEASES(Role.FAST_PATH, "fast.py4jReleases", "Releases dropped JVM handles in batches."),
  CALL_SITES(Role.FAST_PATH, "fast.callSites", "Finds the line that made a job or RDD cheaply."),
  COLUMN_ORIGINS(
      Role.FAST_PATH, "fast.columnOrigins", "Sends a column's Python line along with its call."),
  LAZY_PANDAS(
      Role.FAST_PATH,
      "fast.lazyPandas",
      "false",
      "true|false",
      "Imports pandas only when the suite uses it, which can be later than on stock Spark."),
  PYTHON_STOP(Role.FAST_PATH, "fast.pythonStop", "Stops a context without waiting for a poll."),
  WORKER_IMPORTS(
      Role.FAST_PATH, "fast.workerImports", "Python workers import PySpark already compiled."),
  WORKER_TASKS(
      Role.FAST_PATH, "fast.workerTasks", "Python workers answer and get ready again sooner."),

  // Fast paths
  QUIET(
      Role.FAST_PATH,
      "fast.quiet",
      "Starts the UI on request, hides progress bars and Spark's INFO logs, and binds to loopback."),
  CACHE_LOOKUP(Role.FAST_PATH, "fast.cacheLookup", "Searches a large number of caches by hash."),
  CLOSURES(Role.FAST_PATH, "fast.closures", "Reads each class once for the closure cleaner."),
  SHUFFLES(Role.FAST_PATH, "fast.shuffles", "Keeps a small task's shuffle output in memory."),
  FILE_COMMANDS(
      Role.FAST_PATH, "fast.fileCommands", "Starts no `chmod`, `ls`, `readlink` or `rm`."),
  HADOOP_CONF(Role.FAST_PATH, "fast.hadoopConf", "Makes Hadoop configurations cheap to copy."),
  PLAN_TEXT(Role.FAST_PATH, "fast.planText", "Renders a plan's text only if something reads it."),
  SESSION_CLASSES(
      Role.FAST_PATH, "fast.sessionClasses", "Looks for a session's classes without the network."),
  CODE_CACHE(Role.FAST_PATH, "fast.codeCache", "Keeps compiled query code from run to run."),
  PROJECTIONS(Role.FAST_PATH, "fast.projections", "Writes a projection's code once for all tasks."),
  BUFFERS(Role.FAST_PATH, "fast.buffers", "Uses the large buffers for tasks and results again."),
  TASK_CODE(Role.FAST_PATH, "fast.taskCode", "Copies a stage's code to each task cheaply."),
  INCREMENTAL_ANALYSIS(
      Role.FAST_PATH,
      "fast.analysis",
      "Does not search an analyzed subtree again on each transformation."),
  BROADCAST_PAGES(
      Role.FAST_PATH,
      "fast.broadcastPages",
      "Frees the unused part of a small broadcast's memory page."),
  JIT(
      Role.FAST_PATH,
      "fast.jit",
      "Saves the optimizing compiler for hot loops. Not read from a Spark conf."),
  ARCHIVE(Role.FAST_PATH, "fast.archive", "Starts the JVM from an archive of Spark's classes."),
  PRELOAD(Role.FAST_PATH, "fast.preload", "Loads the archive's classes ahead, on an idle core."),
  CACHE_DIR(
      "cacheDir",
      "",
      ".*",
      "Where class archives and compiled code are kept. The default is `~/.cache/stoker`."),
  ;

  public static final String PREFIX = "spark.stoker.";

  /** What a setting governs. */
  public enum Role {
    GENERAL,
    CLEAN_UP,
    GUARD,
    FAST_PATH
  }

  private final Role role;
  private final String key;
  private final String defaultValue;
  private final String valuePattern;
  private final String description;

  /** A switch that is on by default. */
  Setting(Role role, String name, String description) {
    this(role, name, "true", "true|false", description);
  }

  Setting(String name, String defaultValue, String valuePattern, String description) {
    this(Role.GENERAL, name, defaultValue, valuePattern, description);
  }

  Setting(Role role, String name, String defaultValue, String valuePattern, String description) {
    this.role = role;
    this.key = PREFIX + name;
    this.defaultValue = defaultValue;
    this.valuePattern = valuePattern;
    this.description = description;
  }

  public Role role() {
    return role;
  }

  public String key() {
    return key;
  }

  public String defaultValue() {
    return defaultValue;
  }

  public String description() {
    return description;
  }

  void validate(String value) {
    if (!Pattern.compile(valuePattern, Pattern.CASE_INSENSITIVE).matcher(value).matches()) {
      String expected =
          valuePattern.matches("[a-z|]+")
              ? "Use " + valuePattern.replace("|", " or ") + "."
              : valuePattern.startsWith("\\d") ? "Use a whole number." : description;
      throw new UsageException(key + " cannot be \"" + value + "\". " + expected);
    }
    if (this == FAIL_ON) {
      Settings.splitList(value).forEach(KindCatalogue::getKind);
    }
  }
}
