package dev.stoker.scan.syntax;

import java.util.Arrays;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.treesitter.TSInputEncoding;
import org.treesitter.TSNode;
import org.treesitter.TSParser;
import org.treesitter.TSTree;
import org.treesitter.TSTreeCursor;

/** A parsed file. It holds native memory until it is closed. */
public final class SyntaxTree implements AutoCloseable {
  /** Only error recovery can make the parser slow, so only those steps are limited. */
  private static final int MAX_ERROR_RECOVERY_STEPS = 500;

  /** The Scala grammar recomputes the column for each token, which is quadratic in line length. */
  private static final int MAX_SCALA_LINE_BYTES = 10_000;

  private static final int MAX_SKIPPED_BLOCKS = 4;
  private static final int MAX_SKIPPED_BLOCK_BYTES = 50_000;

  /** Maps the start offset of each blanked block to the line of its syntax error. */
  final NavigableMap<Integer, Integer> errorLineBySkippedBlock = new TreeMap<>();

  public final SourceText source;
  final SourceLanguage.Grammar grammar;
  final TSTreeCursor cursor;
  private final TSTree tree;
  private int errorRecoverySteps;

  SyntaxTree(SourceText source) {
    if (source.language == SourceLanguage.SCALA
        && source.latin1Text.lines().anyMatch(line -> line.length() > MAX_SCALA_LINE_BYTES)) {
      throw new UnscannableFileException(
          "has a line longer than the limit of " + MAX_SCALA_LINE_BYTES + " bytes");
    }
    this.source = source;
    this.grammar = source.language.getGrammar();
    TSTree initialTree = parse(source.bytes);
    if (initialTree == null) {
      throw new UnscannableFileException("has too many syntax errors to be parsed");
    }
    tree =
        source.language == SourceLanguage.SCALA
            ? reparseWithoutMisparsedBlocks(initialTree)
            : initialTree;
    cursor = new TSTreeCursor(tree.getRootNode());
  }

  private SyntaxTree(SourceText source, SyntaxTree original) {
    this.source = source;
    this.grammar = original.grammar;
    this.tree = original.tree.copy();
    this.cursor = new TSTreeCursor(tree.getRootNode());
    errorLineBySkippedBlock.putAll(original.errorLineBySkippedBlock);
  }

  /** Returns a shallow copy that another thread may use. */
  synchronized SyntaxTree copy(SourceText identicalSource) {
    return new SyntaxTree(identicalSource, this);
  }

  private @Nullable TSTree parse(byte[] bytes) {
    errorRecoverySteps = 0;
    try (TSParser parser = new TSParser()) {
      parser.setLanguage(grammar.treeSitterLanguage());
      return parser.parseWithOptions(
          new byte[Math.min(bytes.length + 4, 1 << 16)],
          null,
          (buffer, offset, point) -> copySourceChunkToBuffer(bytes, offset, buffer),
          TSInputEncoding.TSInputEncodingUTF8,
          state -> state.hasError() && ++errorRecoverySteps > MAX_ERROR_RECOVERY_STEPS);
    }
  }

  /**
   * After a syntax error the Scala grammar may mismatch braces, which corrupts the rest of the
   * tree. This blanks the block with the error and parses again. Returns {@code initialTree} if
   * errors remain.
   */
  private TSTree reparseWithoutMisparsedBlocks(TSTree initialTree) {
    byte[] bytes = source.bytes.clone();
    TSTree currentTree = initialTree;
    while (currentTree != null && currentTree.getRootNode().hasError()) {
      boolean blanked =
          errorLineBySkippedBlock.size() < MAX_SKIPPED_BLOCKS
              && blankBlockAroundError(currentTree.getRootNode(), bytes);
      if (currentTree != initialTree) {
        currentTree.close();
      }
      currentTree = blanked ? parse(bytes) : null;
    }
    if (currentTree == null) {
      errorLineBySkippedBlock.clear();
      return initialTree;
    } else if (currentTree != initialTree) {
      initialTree.close();
    }
    return currentTree;
  }

  /**
   * Overwrites the outermost block around the first error with spaces. Returns false if there is no
   * such block or it has no closing brace.
   */
  private boolean blankBlockAroundError(TSNode root, byte[] bytes) {
    int openOffset = -1;
    TSNode error = root;
    try (TSTreeCursor treeCursor = new TSTreeCursor(root)) {
      for (boolean hasNode = treeCursor.gotoFirstChild(); hasNode; ) {
        TSNode node = treeCursor.currentNode();
        if (node.hasError()) {
          error = node;
          openOffset =
              openOffset < 0 && node.getType().equals("block") ? node.getStartByte() : openOffset;
          hasNode = treeCursor.gotoFirstChild();
        } else {
          hasNode = treeCursor.gotoNextSibling();
        }
      }
    }
    int closeOffset = openOffset < 0 ? -1 : findClosingBrace(root, openOffset, bytes);
    if (closeOffset < 0) {
      return false;
    }
    Arrays.fill(bytes, openOffset + 1, closeOffset, (byte) ' ');
    errorLineBySkippedBlock.put(openOffset, source.getLineNumber(error.getStartByte()));
    return true;
  }

  /**
   * Returns the offset of the matching brace, or -1. Braces in strings and comments do not count.
   */
  private static int findClosingBrace(TSNode root, int openOffset, byte[] bytes) {
    int depth = 0;
    int end = Math.min(bytes.length, openOffset + MAX_SKIPPED_BLOCK_BYTES);
    for (int i = openOffset; i < end; i++) {
      if ((bytes[i] == '{' || bytes[i] == '}')
          && root.getDescendantForByteRange(i, i + 1).getType().length() == 1) {
        depth += bytes[i] == '{' ? 1 : -1;
        if (depth == 0) {
          return i;
        }
      }
    }
    return -1;
  }

  private static int copySourceChunkToBuffer(byte[] bytes, int offset, byte[] buffer) {
    int length = Math.min(buffer.length, bytes.length - offset);
    if (length <= 0) {
      return 0;
    }
    System.arraycopy(bytes, offset, buffer, 0, length);
    return length;
  }

  public SyntaxNode getRoot() {
    return new SyntaxNode(this, tree.getRootNode(), "", 0);
  }

  public boolean isOffsetInComment(int offset) {
    return tree.getRootNode()
        .getDescendantForByteRange(offset, offset + 1)
        .getType()
        .endsWith("comment");
  }

  @Override
  public void close() {
    cursor.close();
    tree.close();
  }
}
