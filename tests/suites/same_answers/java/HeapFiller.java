import java.util.ArrayList;
import java.util.List;

/** Holds live heap, as a test's own data does. */
public class HeapFiller {
  private final List<byte[]> chunks = new ArrayList<>();

  public void fillTo(double heapShare) {
    System.gc();
    Runtime runtime = Runtime.getRuntime();
    long usedBytes = runtime.totalMemory() - runtime.freeMemory();
    for (; usedBytes < runtime.maxMemory() * heapShare; usedBytes += 1 << 16) {
      chunks.add(new byte[1 << 16]);
    }
    System.gc();
  }

  public void release() {
    chunks.clear();
  }
}
