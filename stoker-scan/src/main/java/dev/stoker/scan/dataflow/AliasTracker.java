package dev.stoker.scan.dataflow;

import dev.stoker.scan.ir.SparkApiClassifier;
import dev.stoker.scan.ir.ValueType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the object last assigned to each variable, in source order. It provides the aliases of a
 * newly cached DataFrame, and the types that rule out other libraries' {@code cache()} methods.
 */
public final class AliasTracker {

  /** Represents one runtime object. */
  static final class AbstractObject {
    /** Every access path that has referred to this object, including stale ones. */
    private final Set<String> paths = new HashSet<>();

    private final Map<String, AbstractObject> members = new HashMap<>();
    ValueType valueType = ValueType.UNKNOWN;

    /** The DataFrame at the start of the transformation chain that produced this object. */
    @Nullable AbstractObject upstream;

    /** The collection from which this object was read. */
    @Nullable AbstractObject sourceCollection;

    /** The collections and objects in which this object has been stored. */
    final Set<AbstractObject> containers = new HashSet<>();

    /** The elements, if this is a collection literal. */
    List<AbstractObject> elements = List.of();

    /** Whether this object has been transformed or passed to other code. */
    boolean used;
  }

  private final Map<String, AbstractObject> variables = new HashMap<>();
  private final Map<String, ValueType> fieldTypes;

  /** {@code fieldTypes} maps the access path of each field in the file to its type. */
  AliasTracker(Map<String, ValueType> fieldTypes) {
    this.fieldTypes = fieldTypes;
  }

  AbstractObject getOrCreateObjectAtPath(String path) {
    if (path.isEmpty()) {
      return new AbstractObject();
    }
    int dot = path.lastIndexOf('.');
    AbstractObject owner = dot < 0 ? null : getOrCreateObjectAtPath(path.substring(0, dot));
    AbstractObject object =
        (owner == null ? variables : owner.members)
            .computeIfAbsent(
                path.substring(dot + 1), name -> createUnassignedObject(path, name, owner));
    object.paths.add(path);
    return object;
  }

  private AbstractObject createUnassignedObject(
      String path, String name, @Nullable AbstractObject owner) {
    boolean isOtherLibrary =
        (owner != null && owner.valueType == ValueType.OTHER_LIBRARY)
            || (path.equals("this." + name) && SparkApiClassifier.isOtherLibrary(name));
    AbstractObject object = new AbstractObject();
    object.valueType =
        fieldTypes.getOrDefault(path, isOtherLibrary ? ValueType.OTHER_LIBRARY : ValueType.UNKNOWN);
    return object;
  }

  void removeVariable(String variable) {
    AbstractObject removed = variables.remove(variable);
    if (removed != null) {
      removed.paths.remove(variable);
    }
  }

  void assignPath(String target, String source) {
    AbstractObject object = getOrCreateObjectAtPath(source);
    int dot = target.lastIndexOf('.');
    (dot < 0 ? variables : getOrCreateObjectAtPath(target.substring(0, dot)).members)
        .put(target.substring(dot + 1), object);
    object.paths.add(target);
  }

  /** Returns the access paths that currently refer to {@code object}. */
  Set<String> getPathsReferringToObject(AbstractObject object) {
    Set<String> current = new HashSet<>(object.paths);
    current.removeIf(path -> getOrCreateObjectAtPath(path) != object);
    return current;
  }

  /**
   * Returns all paths to the same object; after {@code h = g}, {@code h.edges} aliases {@code
   * g.edges}.
   */
  Set<String> getAliases(String path) {
    Set<String> aliases = getPathsReferringToObject(getOrCreateObjectAtPath(path));
    int dot = path.indexOf('.');
    if (dot > 0) {
      getPathsReferringToObject(getOrCreateObjectAtPath(path.substring(0, dot)))
          .forEach(owner -> aliases.add(owner + path.substring(dot)));
    }
    return aliases;
  }

  public void recordDeclaredType(String path, String typeName) {
    ValueType valueType = ValueType.fromTypeName(typeName);
    if (valueType != ValueType.UNKNOWN || typeName.length() > "var".length()) {
      getOrCreateObjectAtPath(path).valueType = valueType;
    }
  }
}
