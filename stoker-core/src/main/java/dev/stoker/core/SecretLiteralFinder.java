package dev.stoker.core;

import dev.stoker.core.SourceLexer.Token;
import dev.stoker.core.SourceLexer.TokenType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds the literals that source code assigns or passes to a secret name, in one pass. */
final class SecretLiteralFinder {
  private static final Token NO_TOKEN = new Token(TokenType.SYMBOL, "", 0, 0, true);
  private static final int MAX_TYPE_TOKENS = 12;

  /** A string that can be a key, as opposed to a sentence that mentions a password. */
  private static final Pattern KEY = Pattern.compile("[\\w.${}%/-]{1,200}+");

  private static final Pattern KEY_CONSTANT = Pattern.compile("[A-Z_0-9]++|.*(?:Key|_key)");

  /** Their adjacent arguments are columns or elements, not a key and its value. */
  private static final Pattern LIST_FUNCTION =
      Pattern.compile(
          "select.*|drop.*|(?:group|order|partition|sort|cluster)By|sort|toDF|withColumn.*|struct"
              + "|array|concat.*|coalesce|cube|rollup|describe|StructField|Row|Seq|List|Set|Array"
              + "|asList|contains.*");

  /** Their first argument names a value, and a later one is its default. */
  private static final Pattern LOOKUP_FUNCTION =
      Pattern.compile("(?:get|read|load|fetch|find|lookup|env|prop).*|pop");

  /** They wrap, encode or collect their arguments, so a secret result has secret arguments. */
  private static final Pattern WRAPPER_FUNCTION =
      Pattern.compile("[A-Z].*|.*(?:[dD]ecode|[eE]ncode|[oO]rElse)|of|dict|str|bytes|lit|param");

  private static final Set<String> KEYWORDS = Set.of("if", "else", "or", "and", "in", "return");

  /** The state of one level of brackets. */
  private static final class Group {
    final String bracket;
    final String function;

    /** The index of the first argument that is secret by position. */
    int firstSecretArgument = Integer.MAX_VALUE;

    int argumentIndex;
    boolean inSecretValue;
    boolean hasSecretName;
    boolean listsParameterNames;

    /** Whether this is within JUnit's {@code @CsvSource} or a similar annotation. */
    boolean listsTestArguments;

    Group(String bracket, String function) {
      this.bracket = bracket;
      this.function = function;
    }

    /** Whether this is the first argument of pytest's {@code parametrize}, or a list within it. */
    boolean isAtParametrizeNamesArgument() {
      return listsParameterNames || (function.equals("parametrize") && argumentIndex == 0);
    }

    boolean isAtSecretValue() {
      return inSecretValue || argumentIndex >= firstSecretArgument;
    }
  }

  final List<Token> secretLiterals = new ArrayList<>();

  /** The variables that are passed as a secret, like {@code x} in {@code set("password", x)}. */
  final Set<String> secretVariables = new HashSet<>();

  private final List<Token> tokens;
  private final Set<String> extraSecretNames;
  private final Deque<Group> enclosingGroups = new ArrayDeque<>();

  /** Literals that are secret if the next method has a secret parameter. */
  private final List<Token> testArguments = new ArrayList<>();

  private Group group = new Group("{", "");

  /** {@code tokens} must contain no comments. */
  SecretLiteralFinder(List<Token> tokens, Set<String> extraSecretNames) {
    this.tokens = tokens;
    this.extraSecretNames = extraSecretNames;
    for (int index = 0; index < tokens.size(); index++) {
      if (startsStatement(index)) {
        group.inSecretValue = false;
      }
      if (getToken(index).type() == TokenType.SYMBOL) {
        updateGroupStateForSymbol(index);
      } else {
        collectOperandIfSecret(index);
      }
    }
  }

  private void collectOperandIfSecret(int index) {
    Token token = getToken(index);
    Token next = getToken(index + 1);
    if (token.type() == TokenType.IDENTIFIER) {
      group.hasSecretName |= isSecretName(token);
      boolean isWholeValue =
          isSymbolAmong(getToken(index - 1), ", = : -> (") && isSymbolAmong(next, ", ) } ;");
      if (group.isAtSecretValue() && isWholeValue) {
        secretVariables.add(token.text());
      }
    } else if (group.listsTestArguments) {
      testArguments.add(token);
    } else if ((group.isAtSecretValue() && !isSymbolAmong(next, ": ->"))
        || isComparedWithSecret(index)) {
      secretLiterals.add(token);
    } else if (group.isAtParametrizeNamesArgument()) {
      group.hasSecretName |=
          Arrays.stream(token.text().split(",")).anyMatch(SecretNameClassifier::matches);
    }
  }

  private void updateGroupStateForSymbol(int index) {
    Token previous = getToken(index - 1);
    switch (getToken(index).text()) {
      case "(", "[", "{" -> pushBracketGroup(index);
      case ")", "]", "}" -> popBracketGroup();
      case ";" -> group.inSecretValue = false;
      case "," -> {
        group.argumentIndex++;
        group.inSecretValue = isSecretKeyStringOrConstant(previous) && startsKeyValuePair(previous);
        if (group.function.equals("parametrize") && group.hasSecretName) {
          group.firstSecretArgument = 1;
        }
      }
      case "=", ":=", "+=" ->
          group.inSecretValue |=
              isSecretName(previous.isSymbol("]") ? getSubscriptTarget(index) : previous);
      case "->" -> group.inSecretValue |= isSecretKeyStringOrConstant(previous);
      case ":" -> {
        Token next = getToken(index + 1);
        boolean isEntry = group.bracket.equals("{") && !enclosingGroups.isEmpty();
        group.inSecretValue |=
            (isSecretKeyStringOrConstant(previous) && isEntry)
                || (isSecretName(previous)
                    && !next.startsLine()
                    && (next.type() == TokenType.STRING || isTypeBeforeAssignment(index + 1)));
      }
      default -> {}
    }
  }

  private void pushBracketGroup(int index) {
    Token previous = getToken(index - 1);
    String bracket = getToken(index).text();
    boolean afterName =
        previous.type() == TokenType.IDENTIFIER && !KEYWORDS.contains(previous.text());
    String function = afterName && bracket.equals("(") ? previous.text() : "";
    boolean isTestSource = getToken(index - 2).isSymbol("@") && function.endsWith("Source");
    Group opened = new Group(bracket, function);
    opened.listsTestArguments = isTestSource || group.listsTestArguments;
    opened.listsParameterNames = group.isAtParametrizeNamesArgument();
    if (function.isEmpty()) {
      boolean isSubscript = bracket.equals("[") && (afterName || isSymbolAmong(previous, ") ]"));
      opened.firstSecretArgument = group.isAtSecretValue() && !isSubscript ? 0 : Integer.MAX_VALUE;
    } else {
      opened.firstSecretArgument = getFirstSecretArgumentIndex(function, getToken(index - 2));
    }
    enclosingGroups.push(group);
    group = opened;
  }

  private int getFirstSecretArgumentIndex(String function, Token beforeFunction) {
    if (function.equals("getConnection")) {
      return 2;
    } else if (group.isAtSecretValue() && function.equals("getOrElse")) {
      // Option.getOrElse takes only the default, and Map.getOrElse takes a key first.
      return 0;
    } else if (LOOKUP_FUNCTION.matcher(function).matches()) {
      return group.isAtSecretValue() ? 1 : Integer.MAX_VALUE;
    }
    boolean takesSecret =
        SecretNameClassifier.matches(function) && !beforeFunction.text().equals("def");
    boolean wrapsSecret = group.isAtSecretValue() && WRAPPER_FUNCTION.matcher(function).matches();
    return takesSecret || wrapsSecret ? 0 : Integer.MAX_VALUE;
  }

  private void popBracketGroup() {
    Group closed = group;
    group = enclosingGroups.isEmpty() ? new Group("{", "") : enclosingGroups.pop();
    group.hasSecretName |= closed.listsParameterNames && closed.hasSecretName;
    boolean isMethod =
        !closed.function.isEmpty() && Character.isLowerCase(closed.function.charAt(0));
    if (isMethod) {
      if (closed.hasSecretName) {
        secretLiterals.addAll(testArguments);
      }
      testArguments.clear();
    }
  }

  /** Whether the value after the key {@code key} and a comma belongs to that key. */
  private boolean startsKeyValuePair(Token key) {
    boolean isFlag = key.text().startsWith("-");
    return isFlag
        || (group.bracket.equals("(")
            && !group.listsParameterNames
            && !LIST_FUNCTION.matcher(group.function).matches());
  }

  /** For {@code conf["password"] =} the key, and for {@code char password[] =} the variable. */
  private Token getSubscriptTarget(int assignmentIndex) {
    Token key = getToken(assignmentIndex - 2);
    return key.isSymbol("[") ? getToken(assignmentIndex - 3) : key;
  }

  /** Matches {@code password == "x"} and {@code conf.get("password") == "x"}. */
  private boolean isComparedWithSecret(int index) {
    int left = index - (isSymbolAmong(getToken(index - 2), ") ]") ? 3 : 2);
    return isSymbolAmong(getToken(index - 1), "== !=") && isSecretName(getToken(left));
  }

  /** Matches the {@code String =} of {@code password: String = "x"}. */
  private boolean isTypeBeforeAssignment(int start) {
    for (int index = start; index < start + MAX_TYPE_TOKENS; index++) {
      Token token = getToken(index);
      if (token.startsLine() || isSymbolAmong(token, "= , ( )")) {
        return token.isSymbol("=");
      }
    }
    return false;
  }

  private boolean startsStatement(int index) {
    Token previous = getToken(index - 1);
    return getToken(index).startsLine()
        && group.bracket.equals("{")
        && !isSymbolAmong(previous, "= := += + : -> , \\ ?")
        && !isSymbolAmong(getToken(index), "+ . ? :");
  }

  private boolean isSecretKeyStringOrConstant(Token token) {
    return isSecretName(token)
        && (token.type() == TokenType.STRING || KEY_CONSTANT.matcher(token.text()).matches());
  }

  private boolean isSecretName(Token token) {
    return switch (token.type()) {
      case IDENTIFIER ->
          extraSecretNames.contains(token.text()) || SecretNameClassifier.matches(token.text());
      case STRING ->
          KEY.matcher(token.text()).matches() && SecretNameClassifier.matches(token.text());
      default -> false;
    };
  }

  private Token getToken(int index) {
    return index >= 0 && index < tokens.size() ? tokens.get(index) : NO_TOKEN;
  }

  private static boolean isSymbolAmong(Token token, String symbols) {
    return token.type() == TokenType.SYMBOL
        && (" " + symbols + " ").contains(" " + token.text() + " ");
  }
}
