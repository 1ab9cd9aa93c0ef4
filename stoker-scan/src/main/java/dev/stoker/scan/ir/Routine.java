package dev.stoker.scan.ir;

import dev.stoker.scan.ir.Expr.Block;
import dev.stoker.scan.ir.Expr.Jump;
import dev.stoker.scan.syntax.SourceLanguage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A unit of analysis: a function, a test, the initializers of a class or the top level of a file.
 * Function and test bodies are lowered lazily.
 */
public final class Routine {
  public enum Category {
    FUNCTION,
    /** A function whose last expression is its result. */
    EXPRESSION_FUNCTION,
    /** A block that a ScalaTest suite registers. */
    TEST,
    CLASS,
    SCRIPT
  }

  public record Parameter(String name, String type) {}

  public final String name;
  public final Category category;
  public final @Nullable Routine parent;

  /** The source text before the body: annotations, the signature and base classes. */
  public final String header;

  public final List<Parameter> parameters;
  public final TestLifecycleRole role;

  /** The directly nested functions that have been lowered so far. */
  public final Map<String, List<Routine>> functionsByName = new HashMap<>();

  /** The line of a syntax error in this routine, or 0 if there is none. */
  public int syntaxErrorLine;

  /** The byte offset of the declaration. */
  public int startOffset;

  /** The return type as written in the source, or empty. */
  public String returnType = "";

  public boolean isScalaObject;

  /** The parameters of a Scala class. */
  public List<Parameter> classParameters = List.of();

  private final Supplier<Set<String>> wordsSupplier;
  private Supplier<Expr> bodySupplier = () -> ExprFactory.EMPTY;
  private @Nullable Set<String> words;
  private @Nullable Expr body;

  Routine(
      String name,
      Category category,
      @Nullable Routine parent,
      String header,
      List<Parameter> parameters,
      SourceLanguage language,
      Supplier<Set<String>> wordsSupplier) {
    this.name = name;
    this.category = category;
    this.parent = parent;
    this.header = header;
    this.parameters = parameters;
    this.wordsSupplier = wordsSupplier;
    this.role =
        category == Category.TEST
            ? TestLifecycleRole.TEST
            : isFunction()
                ? TestLifecycleRole.classifyFunction(name, header, language)
                : TestLifecycleRole.OTHER;
  }

  void setBodySupplier(Supplier<Expr> bodySupplier) {
    this.bodySupplier = bodySupplier;
  }

  public Expr getBody() {
    if (body == null) {
      body = bodySupplier.get();
    }
    return body;
  }

  /** Drops the dependency on the syntax tree. With {@code retainBody}, lowers the body first. */
  void detachFromSyntaxTree(boolean retainBody) {
    body = retainBody || body != null ? getBody() : ExprFactory.EMPTY;
    words = Set.of();
  }

  public boolean isFunction() {
    return category == Category.FUNCTION || category == Category.EXPRESSION_FUNCTION;
  }

  /** Whether the source text contains {@code word}, possibly in a comment or string. */
  public boolean containsWord(String word) {
    return getWords().contains(word);
  }

  public boolean containsAnyWord(Set<String> candidates) {
    return candidates.stream().anyMatch(this::containsWord);
  }

  public Set<String> getWords() {
    if (words == null) {
      words = wordsSupplier.get();
    }
    return words;
  }

  /** Returns the name to use in a finding's message. */
  public String getDisplayName() {
    return role == TestLifecycleRole.TEST ? "the test" : isFunction() ? name + "()" : name;
  }

  public String getQualifiedName() {
    return parent == null || parent.category == Category.SCRIPT
        ? name
        : parent.getQualifiedName() + "." + name;
  }

  /**
   * Returns the operands of the return statements, and the last expression if that is the result.
   */
  public List<Expr> getReturnedExprs() {
    List<Expr> returnedExprs = new ArrayList<>();
    for (Jump jump : getBody().findSubexpressionsOfType(Jump.class)) {
      if (jump.type() == Jump.JumpType.RETURN) {
        returnedExprs.add(jump.value());
      }
    }
    if (category == Category.EXPRESSION_FUNCTION) {
      Expr last = getBody();
      while (last instanceof Block block && !block.statements().isEmpty()) {
        last = block.statements().get(block.statements().size() - 1);
      }
      returnedExprs.add(last);
    }
    return returnedExprs;
  }
}
