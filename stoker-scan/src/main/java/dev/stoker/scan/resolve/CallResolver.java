package dev.stoker.scan.resolve;

import dev.stoker.scan.ir.CacheReturningFunction;
import dev.stoker.scan.ir.Expr;
import dev.stoker.scan.ir.Expr.Block;
import dev.stoker.scan.ir.Expr.Call;
import dev.stoker.scan.ir.Expr.Identifier;
import dev.stoker.scan.ir.Expr.MemberAccess;
import dev.stoker.scan.ir.ExprFactory;
import dev.stoker.scan.ir.Routine;
import dev.stoker.scan.resolve.SymbolResolver.Namespace;
import dev.stoker.scan.resolve.VariableBindings.Binding;
import dev.stoker.scan.syntax.SourceLanguage;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Resolves a call across files by inferring its receiver's type. An ambiguous call resolves to
 * empty.
 */
final class CallResolver {
  private static final Set<String> SELF_TYPES = Set.of("this.type", "Self", "typing.Self");
  private static final int MAX_INFERENCE_DEPTH = 32;

  /** The overloads that a call may invoke. */
  record Callee(Namespace owner, List<Routine> overloads) {
    /** Present only if all overloads return a cache, with the same relation. */
    Optional<CacheReturningFunction> findCacheReturningFunction(ProjectIndex projectIndex) {
      List<Optional<CacheReturningFunction>> functions =
          overloads.stream()
              .map(overload -> projectIndex.findCacheReturningFunction(owner.file().path, overload))
              .toList();
      return SymbolResolver.findOnlyDistinctElement(
              functions.stream()
                  .map(overload -> overload.map(CacheReturningFunction::resultRelation)))
          .flatMap(relation -> functions.get(0));
    }
  }

  private final SymbolResolver symbolResolver;
  private final Map<Routine, VariableBindings> bindingsByRoutine = new HashMap<>();

  /** Keyed by a variable's list of bindings, or by a function for its return type. */
  private final IdentityHashMap<Object, Optional<Namespace>> inferredTypes =
      new IdentityHashMap<>();

  private int inferenceDepth;

  CallResolver(ProjectIndex projectIndex) {
    this.symbolResolver = new SymbolResolver(projectIndex);
  }

  Optional<Callee> resolveCallee(Call call, FileDeclarations file, Routine caller) {
    return resolveCallee(
        call,
        call.receiver() == null ? Optional.empty() : inferType(call.receiver(), file, caller),
        file,
        caller);
  }

  private Optional<Callee> resolveCallee(
      Call call, Optional<Namespace> receiver, FileDeclarations file, Routine caller) {
    int argumentCount = call.arguments().size();
    if (call.receiver() != null) {
      return receiver
          .flatMap(type -> resolveMethod(type, call.name(), argumentCount))
          .or(() -> resolveImportedCallee(call, file, caller));
    } else if (file.loweredFile.source.latin1Text.startsWith("new ", call.position().startOffset())
        || !findVariableBindingsInScope(call.name(), file, caller).isEmpty()) {
      return Optional.empty();
    }
    for (Routine enclosing = caller; enclosing != null; enclosing = enclosing.parent) {
      boolean visible =
          file.language != SourceLanguage.PYTHON || enclosing.category != Routine.Category.CLASS;
      Optional<Callee> enclosingCallee =
          visible
                  && (enclosing.category == Routine.Category.CLASS
                      || enclosing.functionsByName.containsKey(call.name()))
              ? resolveMethod(new Namespace(file, enclosing), call.name(), argumentCount)
              : Optional.empty();
      if (enclosingCallee.isPresent()) {
        return enclosingCallee;
      }
    }
    return resolveImportedCallee(call, file, caller);
  }

  /** Resolves an imported function, or the {@code apply} of a Scala object. */
  private Optional<Callee> resolveImportedCallee(Call call, FileDeclarations file, Routine caller) {
    int argumentCount = call.arguments().size();
    return resolveSymbol(buildCalleeNameExpression(call), file, caller)
        .flatMap(
            symbol ->
                resolveMethod(symbol.owner(), symbol.name(), argumentCount)
                    .or(
                        () ->
                            symbol
                                .resolveType(true)
                                .filter(type -> type.routine().isScalaObject)
                                .flatMap(type -> resolveMethod(type, "apply", argumentCount))));
  }

  private static Expr buildCalleeNameExpression(Call call) {
    Expr receiver = call.receiver();
    return receiver == null ? new Identifier(call.name()) : new MemberAccess(receiver, call.name());
  }

  private Optional<Callee> resolveMethod(Namespace type, String name, int argumentCount) {
    return symbolResolver
        .findTypeDefiningFunction(type, name)
        .map(
            owner -> {
              List<Routine> overloads =
                  owner.routine().functionsByName.getOrDefault(name, List.of());
              List<Routine> sameArity =
                  overloads.stream()
                      .filter(overload -> overload.parameters.size() == argumentCount)
                      .toList();
              return new Callee(owner, sameArity.isEmpty() ? overloads : sameArity);
            });
  }

  private Optional<Namespace> inferType(Expr expr, FileDeclarations file, Routine caller) {
    if (expr.equals(ExprFactory.THIS)) {
      Routine type = caller;
      while (type != null && type.category != Routine.Category.CLASS) {
        type = type.parent;
      }
      return Optional.ofNullable(type).map(body -> new Namespace(file, body));
    } else if (expr instanceof Identifier name) {
      List<Binding> bindings = findVariableBindingsInScope(name.name(), file, caller);
      return bindings.isEmpty()
          ? resolveStaticReceiver(expr, file, caller)
              .or(() -> inferParameterlessCallType(name, file, caller))
          : inferVariableType(bindings, file);
    } else if (expr instanceof MemberAccess member) {
      return inferType(member.target(), file, caller)
          .flatMap(owner -> inferMemberType(owner, member.name()))
          .or(() -> resolveStaticReceiver(expr, file, caller));
    } else if (expr instanceof Call call) {
      Expr receiverExpr = call.receiver();
      Optional<Namespace> receiver =
          receiverExpr == null ? Optional.empty() : inferType(receiverExpr, file, caller);
      Optional<Callee> callee = resolveCallee(call, receiver, file, caller);
      if (callee.isPresent()) {
        return inferReturnType(callee.get(), receiver.orElse(callee.get().owner()));
      }
      return resolveSymbol(buildCalleeNameExpression(call), file, caller)
          .flatMap(symbol -> symbol.resolveType(false));
    }
    return expr instanceof Block block && !block.statements().isEmpty()
        ? inferType(block.statements().get(block.statements().size() - 1), file, caller)
        : Optional.empty();
  }

  /** In Scala, an identifier may be a call without parentheses. */
  private Optional<Namespace> inferParameterlessCallType(
      Identifier name, FileDeclarations file, Routine caller) {
    return file.language == SourceLanguage.SCALA
        ? inferType(
            new Call(
                null,
                name.name(),
                List.of(),
                new Expr.SourcePosition(caller.startOffset, caller.startOffset)),
            file,
            caller)
        : Optional.empty();
  }

  private Optional<Namespace> resolveStaticReceiver(
      Expr expr, FileDeclarations file, Routine caller) {
    return resolveSymbol(expr, file, caller).flatMap(symbol -> symbol.resolveType(true));
  }

  private Optional<SymbolResolver.Symbol> resolveSymbol(
      Expr expr, FileDeclarations file, Routine caller) {
    return expr.getChainRoot() instanceof Identifier root
            && !root.equals(ExprFactory.THIS)
            && findVariableBindingsInScope(root.name(), file, caller).isEmpty()
        ? symbolResolver.resolveSymbol(file, expr.toDottedName())
        : Optional.empty();
  }

  private Optional<Namespace> inferMemberType(Namespace owner, String name) {
    List<Binding> field = getVariableBindings(owner.routine(), owner.file()).getBindings(name);
    return field.isEmpty()
        ? resolveMethod(owner, name, 0).flatMap(getter -> inferReturnType(getter, owner))
        : inferVariableType(field, owner.file());
  }

  private VariableBindings getVariableBindings(Routine routine, FileDeclarations file) {
    return bindingsByRoutine.computeIfAbsent(
        routine, key -> new VariableBindings(routine, file.language));
  }

  private List<Binding> findVariableBindingsInScope(
      String name, FileDeclarations file, Routine caller) {
    for (Routine enclosing = caller; enclosing != null; enclosing = enclosing.parent) {
      boolean isPythonClassBody =
          file.language == SourceLanguage.PYTHON && enclosing.category == Routine.Category.CLASS;
      List<Binding> bindings =
          isPythonClassBody ? List.of() : getVariableBindings(enclosing, file).getBindings(name);
      if (!bindings.isEmpty()) {
        return bindings;
      }
    }
    return List.of();
  }

  private Optional<Namespace> inferVariableType(List<Binding> bindings, FileDeclarations file) {
    return inferMemoized(
        bindings,
        () ->
            findTypeIfAllEqual(
                bindings.stream()
                    .filter(
                        binding ->
                            !binding.type().isEmpty() || !binding.value().equals(ExprFactory.NULL))
                    .map(
                        binding ->
                            binding.type().isEmpty()
                                ? inferType(binding.value(), file, binding.routine())
                                : symbolResolver.resolveDeclaredType(file, binding.type()))));
  }

  private Optional<Namespace> inferReturnType(Callee callee, Namespace receiver) {
    FileDeclarations file = callee.owner().file();
    return findTypeIfAllEqual(
        callee.overloads().stream()
            .map(
                function -> {
                  if (SELF_TYPES.contains(function.returnType)) {
                    return Optional.of(receiver);
                  } else if (!function.returnType.isEmpty()) {
                    return symbolResolver.resolveDeclaredType(file, function.returnType);
                  }
                  List<Expr> returnedExprs = function.getReturnedExprs();
                  return !returnedExprs.isEmpty()
                          && returnedExprs.stream().allMatch(ExprFactory.THIS::equals)
                      ? Optional.of(receiver)
                      : inferMemoized(
                          function,
                          () ->
                              findTypeIfAllEqual(
                                  returnedExprs.stream()
                                      .map(returned -> inferType(returned, file, function))));
                }));
  }

  private static Optional<Namespace> findTypeIfAllEqual(Stream<Optional<Namespace>> types) {
    return SymbolResolver.findOnlyDistinctElement(types).flatMap(type -> type);
  }

  /** Runs {@code inference} once for each {@code key}. A recursive inference returns empty. */
  private Optional<Namespace> inferMemoized(Object key, Supplier<Optional<Namespace>> inference) {
    Optional<Namespace> type = inferredTypes.putIfAbsent(key, Optional.empty());
    if (type == null) {
      type = inferenceDepth++ < MAX_INFERENCE_DEPTH ? inference.get() : Optional.empty();
      inferenceDepth--;
      inferredTypes.put(key, type);
    }
    return type;
  }
}
