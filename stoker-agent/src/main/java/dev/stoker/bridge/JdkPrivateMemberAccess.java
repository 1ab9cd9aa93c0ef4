package dev.stoker.bridge;

import java.lang.reflect.AccessibleObject;

/**
 * Gives Stoker access to private members of the JDK. The agent opens their packages to this class's
 * module only, so the application's classes keep the access that they have on stock.
 */
public final class JdkPrivateMemberAccess {
  private JdkPrivateMemberAccess() {}

  public static <T extends AccessibleObject> T makeAccessible(T member) {
    member.setAccessible(true);
    return member;
  }
}
