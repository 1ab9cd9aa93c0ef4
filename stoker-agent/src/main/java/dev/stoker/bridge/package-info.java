/**
 * The types shared by patched code, the test runners' hooks and Spark's hooks. The agent defines
 * these classes in the bootstrap loader, where every class loader sees them, so they use the JDK
 * alone.
 */
package dev.stoker.bridge;
