package dev.stoker.spark.compat;

import dev.stoker.bridge.JdkPrivateMemberAccess;
import java.lang.reflect.Method;
import java.util.stream.Stream;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes HotSpot's flags in a running JVM. The management interface can change only a
 * few, so this class locates them as a debugger does, through the {@code gHotSpotVMStructs} and
 * {@code gHotSpotVMTypes} tables.
 */
public final class HotSpotFlags {
  /** The native memory of one flag of type {@code intx}. */
  public static final class IntxFlag {
    private final long address;

    private IntxFlag(long address) {
      this.address = address;
    }

    public long get() {
      return readLong(address);
    }

    public void set(long value) {
      Platform.putLong(null, address, value);
    }
  }

  private static final String FLAG_TYPE_NAME = "JVMFlag";
  private static final int INTX_TYPE_ID = 3;

  private HotSpotFlags() {}

  /** Returns null unless this is a 64-bit HotSpot with an {@code intx} flag called {@code name}. */
  public static @Nullable IntxFlag findFlag(String name) {
    if (!"64".equals(System.getProperty("sun.arch.data.model"))
        || findSymbolAddress("gHotSpotVMStructs") == 0) {
      return null;
    }
    long firstFlagAddress = readLong(readFlagFieldAttribute("flags", "Address"));
    long flagBytes = readTableRowField(findTableRow("Type", FLAG_TYPE_NAME, null), "TypeEntrySize");
    long flagCount = readLong(readFlagFieldAttribute("numFlags", "Address"));
    long nameOffset = readFlagFieldAttribute("_name", "Offset");
    for (long flag = firstFlagAddress;
        flag < firstFlagAddress + flagCount * flagBytes;
        flag += flagBytes) {
      if (equalsCString(readLong(flag + nameOffset), name)) {
        boolean isIntx =
            Platform.getInt(null, flag + readFlagFieldAttribute("_type", "Offset")) == INTX_TYPE_ID;
        return isIntx
            ? new IntxFlag(readLong(flag + readFlagFieldAttribute("_addr", "Offset")))
            : null;
      }
    }
    return null;
  }

  private static long readFlagFieldAttribute(String field, String attribute) {
    return readTableRowField(
        findTableRow("Struct", FLAG_TYPE_NAME, field), "StructEntry" + attribute);
  }

  private static long findTableRow(String table, String type, @Nullable String field) {
    long stride = readVmConstant(table + "EntryArrayStride");
    long typeNameOffset = readVmConstant(table + "EntryTypeNameOffset");
    for (long row = readVmConstant(table + "s");
        readLong(row + typeNameOffset) != 0;
        row += stride) {
      if (equalsCString(readLong(row + typeNameOffset), type)
          && (field == null
              || equalsCString(readTableRowField(row, "StructEntryFieldName"), field))) {
        return row;
      }
    }
    throw new NoSuchFieldError(type + "." + field);
  }

  private static long readTableRowField(long row, String name) {
    return readLong(row + readVmConstant(name + "Offset"));
  }

  private static long readVmConstant(String name) {
    long address = findSymbolAddress("gHotSpotVM" + name);
    if (address == 0) {
      throw new NoSuchFieldError(name);
    }
    return readLong(address);
  }

  private static long findSymbolAddress(String name) {
    Method findNative =
        Stream.of(ClassLoader.class.getDeclaredMethods())
            .filter(method -> method.getName().equals("findNative"))
            .findFirst()
            .orElseThrow(() -> new NoSuchMethodError("ClassLoader.findNative"));
    // Later JDKs also take the calling class and the Java method name.
    Object[] arguments =
        findNative.getParameterCount() == 2
            ? new Object[] {null, name}
            : new Object[] {null, null, name, name};
    try {
      return (Long) JdkPrivateMemberAccess.makeAccessible(findNative).invoke(null, arguments);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("ClassLoader.findNative failed for " + name, e);
    }
  }

  private static boolean equalsCString(long address, String text) {
    for (int i = 0; address != 0 && i <= text.length(); i++) {
      if (Platform.getByte(null, address + i) != (i < text.length() ? text.charAt(i) : 0)) {
        return false;
      }
    }
    return address != 0;
  }

  private static long readLong(long address) {
    return Platform.getLong(null, address);
  }
}
