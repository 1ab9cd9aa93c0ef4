package shop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.TimeZone;
import java.util.concurrent.CompletableFuture;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;

/** Passes only in what looks like a new JVM. $EXPECTED is the price in the current sources. */
public final class FreshJvmCheck {
  private static int runCount;

  private FreshJvmCheck() {}

  public static void run() throws Exception {
    String expected = System.getenv("EXPECTED");
    checkEqual(1, ++runCount);
    checkEqual(null, System.setProperty("shop.leftover", "true"));
    checkEqual(false, TimeZone.getDefault().getID().equals("Pacific/Chatham"));
    TimeZone.setDefault(TimeZone.getTimeZone("Pacific/Chatham"));
    checkEqual(expected, readText(Price.class.getResource("/price.txt").openStream()));
    checkEqual(
        expected, readText(new ProcessBuilder("printenv", "EXPECTED").start().getInputStream()));
    checkEqual(Price.class, CompletableFuture.supplyAsync(FreshJvmCheck::loadPriceClass).get());
    File marker = new File("deleted-on-exit-" + ProcessHandle.current().pid());
    checkEqual(true, marker.createNewFile());
    marker.deleteOnExit();
    Runtime.getRuntime().addShutdownHook(new Thread(new File("hook-" + expected)::mkdir));

    checkEqual(true, SparkSession.getDefaultSession().isEmpty());
    SparkSession spark = SparkSession.builder().master("local[2]").getOrCreate();
    spark.range(1).createTempView("numbers");
    Dataset<Price> prices =
        spark
            .range(2)
            .map((MapFunction<Long, Price>) id -> new Price(), Encoders.bean(Price.class));
    List<Price> collected = prices.repartition(2).cache().collectAsList();
    checkEqual(expected, String.valueOf(collected.get(0).getAmount()));
    spark.sql("select concat('shown ', '" + expected + "')").show();
    System.out.println("printed " + expected);
    spark.sparkContext().log().warn("logged " + expected);

    Misbehavior.perform(System.getenv().getOrDefault("MISBEHAVIOR", "none"));
  }

  private static Class<?> loadPriceClass() {
    try {
      return Thread.currentThread().getContextClassLoader().loadClass("shop.Price");
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String readText(InputStream input) throws IOException {
    try (input) {
      return new String(input.readAllBytes(), UTF_8).strip();
    }
  }

  private static void checkEqual(Object expected, Object actual) {
    if (!Objects.equals(expected, actual)) {
      throw new AssertionError("Expected " + expected + ", got " + actual);
    }
  }
}
