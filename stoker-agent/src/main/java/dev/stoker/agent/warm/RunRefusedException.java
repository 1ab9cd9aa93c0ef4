package dev.stoker.agent.warm;

/** A warm JVM cannot perform a run. The message is the reason, for the user. */
@SuppressWarnings("serial")
final class RunRefusedException extends Exception {
  RunRefusedException(String reason) {
    super(reason);
  }
}
