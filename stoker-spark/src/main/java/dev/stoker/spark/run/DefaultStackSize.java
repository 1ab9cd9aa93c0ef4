package dev.stoker.spark.run;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.stoker.core.Bytes;
import dev.stoker.core.RunDirectory;
import java.lang.management.ManagementFactory;

/** The stack size of this JVM's threads. The first use loads the management classes. */
public final class DefaultStackSize {
  public static final long BYTES = readThreadStackSizeBytes();

  /** The size that they would have without Stoker. */
  public static final long STOCK_BYTES = Long.getLong(RunDirectory.STOCK_STACK, BYTES);

  private DefaultStackSize() {}

  /** Scales a limit that holds for one megabyte of stack to {@link #BYTES}. */
  public static long scaleToStack(long limitPerMegabyte) {
    return limitPerMegabyte * BYTES / Bytes.MB;
  }

  /** Scales a limit that holds for one megabyte of stack to {@link #STOCK_BYTES}. */
  public static long scaleToStockStack(long limitPerMegabyte) {
    return limitPerMegabyte * STOCK_BYTES / Bytes.MB;
  }

  private static long readThreadStackSizeBytes() {
    try {
      long kilobytes =
          Long.parseLong(
              ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                  .getVMOption("ThreadStackSize")
                  .getValue());
      return kilobytes == 0 ? Bytes.MB : kilobytes * 1024;
    } catch (IllegalArgumentException notHotSpot) {
      return Bytes.MB;
    }
  }
}
