package dev.stoker.spark.python;

/**
 * The requests of the pytest plugin, with their arguments. {@code stoker/_jvm/protocol.py} is the
 * Python side.
 */
enum Request {
  /** (file, line) of the Python code that makes this thread's next calls. */
  SET_CALL_SITE,
  /** (session, operation name, call sites) for the query context of the next Column. */
  SET_COLUMN_ORIGIN,
  CLEAR_COLUMN_ORIGIN,

  /** (run directory, client pid, state file). Returns why this JVM refuses the run, or "". */
  BEGIN_WARM_RUN,
  /** Responds after the requests in front of it, which a Spark Connect call must not overtake. */
  PING,
  /** (run directory) of a later {@code pytest.main()} in the same Python process. */
  CONTINUE_IN_RUN,
  /** Returns the names, without their common prefix, of the settings that are on. */
  GET_ENABLED_SETTINGS,
  /** (zone name, then pairs of epoch second and UTC offset in seconds) of the Python process. */
  SET_TIME_ZONE,
  /** (interpreter, set-up directory) for Python workers. */
  CONFIGURE_WORKERS,

  /** (scope id, name, whether it is a test). */
  OPEN_SCOPE,
  /** (scope id) of a fixture that has been set up. */
  SUSPEND_SCOPE,
  /** (scope id, pytest's outcome, failure text). */
  CLOSE_SCOPE,
  /** (failure text). Responds late, or never, if that failure is about to end this JVM. */
  AWAIT_FATAL_ERROR,

  /** (elements...). Returns a Java list. */
  CREATE_LIST,
  /** (RDD of pickled batches). Returns the RDD of their values, or null if a worker is needed. */
  READ_LOCAL_ROWS,
  /** (Py4J object ids...). */
  RELEASE_OBJECTS,
  /** (setting name, reason). */
  REPORT_DISABLED_FAST_PATH,

  /** (JSON of the running test's markers). */
  DECLARE_MARKERS,
  /** Returns false if the test needs a new context. */
  ACTIVATE_SESSION,
  /** (JSON of the run's Spark settings). Returns the conf of the new context. */
  PREPARE_CONTEXT,
  /** (session) of the new context. */
  REGISTER_SESSION,
  START_BUDGET,
  CHECK_BUDGET;

  /** A request with no response is sent in front of another command, at no round trip. */
  boolean hasResponse() {
    return this != SET_CALL_SITE && this != SET_COLUMN_ORIGIN && this != CLEAR_COLUMN_ORIGIN;
  }
}
