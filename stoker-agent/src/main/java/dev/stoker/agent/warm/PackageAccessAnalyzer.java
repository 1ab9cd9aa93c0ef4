package dev.stoker.agent.warm;

import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.ClassNode;

/**
 * Finds whether a class in a library's package needs that library's class loader. The JVM grants
 * package access only within one loader.
 */
final class PackageAccessAnalyzer extends Remapper {
  private final Set<String> referencedClasses = new HashSet<>();
  private final Set<String> memberNames = new HashSet<>();

  private PackageAccessAnalyzer() {
    super(Opcodes.ASM9);
  }

  /**
   * Errs towards true.
   *
   * @param libraryClassFinder maps an internal name to the library's class, or to null
   */
  static boolean needsPackageAccess(
      byte[] classFile, Function<String, @Nullable Class<?>> libraryClassFinder) {
    PackageAccessAnalyzer references = new PackageAccessAnalyzer();
    ClassNode type = new ClassNode();
    new ClassReader(classFile).accept(new ClassRemapper(type, references), 0);

    String packageName = KeptLibraries.getPackage(type.name);
    for (String name : references.referencedClasses) {
      if (KeptLibraries.getPackage(name).equals(packageName)
          && references.mayUseNonPublicPartOf(libraryClassFinder.apply(name))) {
        return true;
      }
    }
    return false;
  }

  @Override
  public String map(String internalName) {
    referencedClasses.add(internalName);
    return internalName;
  }

  @Override
  public String mapMethodName(String owner, String name, String descriptor) {
    memberNames.add(name.equals("<init>") ? owner.replace('/', '.') : name);
    return name;
  }

  @Override
  public String mapFieldName(String owner, String name, String descriptor) {
    memberNames.add(name);
    return name;
  }

  private boolean mayUseNonPublicPartOf(@Nullable Class<?> libraryClass) {
    if (libraryClass == null) {
      return false;
    }
    List<Member> members = new ArrayList<>();
    for (Class<?> type = libraryClass;
        type != null && type.getPackageName().equals(libraryClass.getPackageName());
        type = type.getSuperclass()) {
      Collections.addAll(members, type.getDeclaredConstructors());
      Collections.addAll(members, type.getDeclaredMethods());
      Collections.addAll(members, type.getDeclaredFields());
    }
    return !Modifier.isPublic(libraryClass.getModifiers())
        || members.stream()
            .anyMatch(
                member ->
                    (member.getModifiers() & (Modifier.PUBLIC | Modifier.PRIVATE)) == 0
                        && memberNames.contains(member.getName()));
  }
}
