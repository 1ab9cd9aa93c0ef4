package dev.stoker.scan.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.treesitter.TSNode;
import org.treesitter.TSTreeCursor;

/** A syntax tree node. Native calls into tree-sitter are slow, so children are loaded lazily. */
public final class SyntaxNode {
  public static final int MAX_DEPTH = 2000;
  public static final String ERROR_TYPE = "ERROR";

  public final String type;

  /** The name of this node's field in its parent, or empty. */
  public final String fieldName;

  private final SyntaxTree tree;
  private final TSNode node;
  private final boolean named;
  private final int depth;
  private @Nullable List<SyntaxNode> allChildren;

  SyntaxNode(SyntaxTree tree, TSNode node, String fieldName, int depth) {
    int symbol = node.getSymbol();
    boolean inGrammar = symbol < tree.grammar.nodeTypes().size();
    this.tree = tree;
    this.node = node;
    this.fieldName = fieldName;
    this.depth = depth;
    String grammarType = inGrammar ? tree.grammar.nodeTypes().get(symbol) : ERROR_TYPE;
    boolean skipped =
        !tree.errorLineBySkippedBlock.isEmpty()
            && grammarType.equals("block")
            && tree.errorLineBySkippedBlock.containsKey(node.getStartByte());
    this.type = skipped ? ERROR_TYPE : grammarType;
    this.named = !inGrammar || tree.grammar.namedNodeTypeIds().contains(symbol);
  }

  /** Returns all children except comments, including keywords and punctuation. */
  public List<SyntaxNode> getAllChildren() {
    if (allChildren == null) {
      if (depth > MAX_DEPTH) {
        throw new UnscannableFileException(
            "has syntax nested deeper than the limit of "
                + MAX_DEPTH
                + " at line "
                + getLineNumber());
      }
      allChildren = new ArrayList<>();
      TSTreeCursor cursor = tree.cursor;
      cursor.reset(node);
      for (boolean hasChild = cursor.gotoFirstChild();
          hasChild;
          hasChild = cursor.gotoNextSibling()) {
        String childFieldName = tree.grammar.fieldNames().get(cursor.currentFieldId());
        SyntaxNode child = new SyntaxNode(tree, cursor.currentNode(), childFieldName, depth + 1);
        if (!child.type.endsWith("comment") && !child.type.equals("line_continuation")) {
          allChildren.add(child);
        }
      }
    }
    return allChildren;
  }

  public List<SyntaxNode> getNamedChildren() {
    return getNamedChildren(child -> true);
  }

  public List<SyntaxNode> getNamedChildren(Predicate<SyntaxNode> filter) {
    List<SyntaxNode> matches = new ArrayList<>();
    for (SyntaxNode child : getAllChildren()) {
      if (child.named && filter.test(child)) {
        matches.add(child);
      }
    }
    return matches;
  }

  public List<SyntaxNode> getChildrenByFieldName(String name) {
    return getNamedChildren(child -> child.fieldName.equals(name));
  }

  public List<SyntaxNode> getChildrenOfType(String name) {
    return getNamedChildren(child -> child.type.equals(name));
  }

  public Optional<SyntaxNode> findChildByFieldName(String name) {
    return getChildrenByFieldName(name).stream().findFirst();
  }

  /**
   * Returns the text of field {@code name}, which may be an operator token, or empty if it is
   * absent.
   */
  public String getFieldText(String name) {
    for (SyntaxNode child : getAllChildren()) {
      if (child.fieldName.equals(name)) {
        return child.getText();
      }
    }
    return "";
  }

  public String getText() {
    return tree.source.getText(getStartOffset(), getEndOffset());
  }

  public int getStartOffset() {
    return node.getStartByte();
  }

  public int getEndOffset() {
    return node.getEndByte();
  }

  public int getLineNumber() {
    return tree.source.getLineNumber(getStartOffset());
  }

  /** Returns the line of a syntax error in this node, or 0 if there is none. */
  public int getSyntaxErrorLine() {
    Map.Entry<Integer, Integer> skippedBlock =
        tree.errorLineBySkippedBlock.ceilingEntry(getStartOffset());
    return skippedBlock != null && skippedBlock.getKey() < getEndOffset()
        ? skippedBlock.getValue()
        : findLastError().map(SyntaxNode::getLineNumber).orElse(0);
  }

  /** Returns the last error node or missing token in this node. */
  public Optional<SyntaxNode> findLastError() {
    if (!node.hasError()) {
      return Optional.empty();
    }
    List<SyntaxNode> children = type.equals(ERROR_TYPE) ? List.of() : getAllChildren();
    for (int i = children.size() - 1; i >= 0; i--) {
      Optional<SyntaxNode> error = children.get(i).findLastError();
      if (error.isPresent()) {
        return error;
      }
    }
    return Optional.of(this);
  }
}
