import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import scala.Function1;
import scala.reflect.ClassTag$;
import scala.runtime.NonLocalReturnControl;

/** Probes that need closures defined in the JVM. */
public class Closures {
  interface Closure extends Function1<Object, Object>, ScalaSerializable {}

  public static class Bean implements Serializable {
    private long id;

    public long getId() {
      return id;
    }

    public void setId(long id) {
      this.id = id;
    }
  }

  static class Captured implements InvocationHandler, Serializable {
    private final String kind;
    private final Object[] parts = {int.class, TimeUnit.SECONDS};
    private int uses;
    private transient String reader;

    Captured(String kind) {
      this.kind = kind;
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
      in.defaultReadObject();
      reader = in.getClass().getName();
      if (kind.equals("unreadable")) {
        throw new InvalidObjectException("Deserialization is rejected.");
      }
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] args) {
      return toString();
    }

    @Override
    public String toString() {
      return kind.equals("reader") ? reader : " %d %s %s".formatted(++uses, parts[0], parts[1]);
    }
  }

  public static String run(JavaSparkContext context, String kind) {
    Object captured =
        switch (kind) {
          case "unserializable" -> new Object();
          case "state", "unreadable", "reader" -> new Captured(kind);
          case "proxy" ->
              Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, new Captured(kind));
          default -> "text";
        };
    Closure closure =
        kind.equals("returning") ? Closures::$anonfun$returning : n -> n + "" + captured;
    try {
      var numbers = context.parallelize(List.<Object>of(1, 2)).rdd();
      return numbers.map(closure, ClassTag$.MODULE$.Any()).toJavaRDD().collect().toString();
    } catch (Exception e) {
      return e.getClass().getSimpleName() + ": " + e.getMessage().lines().findFirst().get();
    }
  }

  /** Spark detects this as a {@code return} inside a closure. */
  static Object $anonfun$returning(Object n) {
    return new NonLocalReturnControl<>(n, n);
  }

  public static long readBeanId(SparkSession spark) {
    return spark.range(5, 6).as(Encoders.bean(Bean.class)).first().getId();
  }

  @SuppressWarnings("unchecked")
  public static long callInTask(SparkSession spark, String function) {
    MapFunction<Long, Long> call =
        n -> {
          Class<?> type = Thread.currentThread().getContextClassLoader().loadClass(function);
          return ((UDF1<Long, Long>) type.getConstructor().newInstance()).call(n);
        };
    return spark.range(2, 3).map(call, Encoders.LONG()).first();
  }

  public static String getResourceProtocol(String resource) {
    return Closures.class.getClassLoader().getResource(resource).getProtocol();
  }
}
