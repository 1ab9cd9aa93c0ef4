package shop;

import java.io.File;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkContext;

/** What a test can do to the JVM that runs it. */
final class Misbehavior {
  private Misbehavior() {}

  static void perform(String name) throws Exception {
    switch (name) {
      case "leak-pool" ->
          Executors.newScheduledThreadPool(1)
              .scheduleAtFixedRate(
                  new File("pool-is-running")::mkdir, 0, 10, TimeUnit.MILLISECONDS);
      case "leak-thread" ->
          new Thread(() -> new Semaphore(0).acquireUninterruptibly(), "leaked").start();
      case "load-by-name" -> {
        if (Class.forName("shop.Price", false, SparkContext.class.getClassLoader())
            != Price.class) {
          throw new AssertionError("Spark's class loader has another shop.Price.");
        }
      }
      case "exit" -> System.exit(7);
      case "crash" ->
          new ProcessBuilder("sh", "-c", "kill -9 " + ProcessHandle.current().pid())
              .start()
              .waitFor();
      case "hang" -> {
        new File("is-hanging").mkdir();
        Thread.sleep(600_000);
      }
      default -> {}
    }
  }
}
