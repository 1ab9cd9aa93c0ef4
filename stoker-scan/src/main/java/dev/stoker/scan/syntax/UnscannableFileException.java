package dev.stoker.scan.syntax;

/**
 * A file cannot be scanned. The message is a predicate, which the caller prefixes with the path.
 */
public final class UnscannableFileException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public UnscannableFileException(String reason) {
    super(reason);
  }
}
