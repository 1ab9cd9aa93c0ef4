package dev.stoker.spark.compat;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import scala.collection.immutable.Nil$;
import scala.runtime.AbstractFunction0;
import scala.runtime.AbstractFunction1;

/**
 * Converts collections and functions between Java and Scala, using only members that Scala 2.12 and
 * 2.13 share.
 */
@SuppressWarnings("unchecked")
public final class ScalaInterop {
  private ScalaInterop() {}

  /** Copies any Scala collection into a mutable list. */
  public static <T> List<T> toJavaList(Object collection) {
    List<T> copy = new ArrayList<>();
    scala.collection.Iterator<T> items = ((scala.collection.Iterable<T>) collection).iterator();
    while (items.hasNext()) {
      copy.add(items.next());
    }
    return copy;
  }

  /** Copies {@code items} into a Scala list, which is a {@code Seq} in both Scala versions. */
  public static <T> scala.collection.immutable.List<T> toSeq(List<? extends T> items) {
    var seq = (scala.collection.immutable.List<T>) (Object) Nil$.MODULE$;
    for (int i = items.size() - 1; i >= 0; i--) {
      seq = new scala.collection.immutable.$colon$colon<>(items.get(i), seq);
    }
    return seq;
  }

  /** Throws a checked exception without declaring it, as Scala does. */
  public static <E extends Throwable> RuntimeException rethrow(Throwable failure) throws E {
    throw (E) failure;
  }

  public static <R> scala.Function0<R> toFunction(Supplier<R> body) {
    return new AbstractFunction0<>() {
      @Override
      public R apply() {
        return body.get();
      }
    };
  }

  public static <A, R> scala.Function1<A, R> toFunction(Function<A, R> body) {
    return new AbstractFunction1<>() {
      @Override
      public R apply(A argument) {
        return body.apply(argument);
      }
    };
  }
}
