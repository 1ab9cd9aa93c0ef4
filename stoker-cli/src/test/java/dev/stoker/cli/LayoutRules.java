package dev.stoker.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaCall;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.lang.ArchCondition;
import com.tngtech.archunit.lang.ArchRule;
import com.tngtech.archunit.lang.ConditionEvents;
import com.tngtech.archunit.lang.SimpleConditionEvent;
import java.util.List;
import java.util.regex.Pattern;

/** The structural rules that {@link LayoutTest} applies, to the product and to violations. */
final class LayoutRules {
  private static final Pattern REFLECTIVE_CALL =
      Pattern.compile(
          "java\\.lang\\.Class\\.(forName|get(Declared)?(Field|Method|Constructor)s?)"
              + "|java\\.lang\\.reflect\\.(Field\\.[gs]et|Method\\.invoke|Constructor\\.newInstance)"
              + "|java\\.lang\\.invoke\\.MethodHandles\\$Lookup\\.(find|unreflect).*");
  private static final Pattern CREATES_MUTABLE_CONTAINER =
      Pattern.compile(
          "java\\.util\\.(concurrent\\.(atomic\\.)?)?\\w*(Map|Set|List|Deque|Queue|Atomic\\w+)\\.(<init>|newKeySet)"
              + "|.*\\.(LruCache\\.create|StateContainer\\.<init>)");

  private LayoutRules() {}

  static ArchRule forbidPackageCycles() {
    return slices().matching("dev.stoker.(**)").should().beFreeOfCycles();
  }

  static ArchRule forbidReflection(DescribedPredicate<? super JavaClass> checkedClasses) {
    return noClasses()
        .that(checkedClasses)
        .should()
        .callMethodWhere(
            DescribedPredicate.describe(
                "the target is reflective", call -> matches(call, REFLECTIVE_CALL)));
  }

  static ArchRule forbidMutableStaticState(DescribedPredicate<? super JavaClass> checkedClasses) {
    return classes().that(checkedClasses).should(new HasNoMutableStaticState());
  }

  private static boolean matches(JavaCall<?> call, Pattern pattern) {
    return pattern.matcher(call.getTargetOwner().getName() + "." + call.getName()).matches();
  }

  private static final class HasNoMutableStaticState extends ArchCondition<JavaClass> {
    HasNoMutableStaticState() {
      super("have no mutable static state other than @MemoCache fields");
    }

    @Override
    public void check(JavaClass type, ConditionEvents events) {
      List<JavaField> staticFields =
          type.getFields().stream()
              .filter(field -> field.getModifiers().contains(JavaModifier.STATIC))
              .toList();
      for (JavaField field : staticFields) {
        if (!field.getModifiers().contains(JavaModifier.FINAL) && !isMemoCache(field)) {
          events.add(SimpleConditionEvent.violated(field, field.getFullName() + " is not final"));
        }
      }
      // A field's type does not tell List.of() from an ArrayList, so this counts what is created.
      long containerCount =
          type.getStaticInitializer().stream()
              .flatMap(initializer -> initializer.getCallsFromSelf().stream())
              .filter(call -> matches(call, CREATES_MUTABLE_CONTAINER))
              .count();
      if (containerCount
          > staticFields.stream().filter(HasNoMutableStaticState::isMemoCache).count()) {
        events.add(
            SimpleConditionEvent.violated(
                type, type.getName() + " has a mutable static container"));
      }
    }

    private static boolean isMemoCache(JavaField field) {
      return field.isAnnotatedWith("dev.stoker.spark.compat.MemoCache");
    }
  }
}
