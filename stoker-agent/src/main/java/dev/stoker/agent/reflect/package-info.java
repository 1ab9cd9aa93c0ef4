/** Reflection into the JDK and into test runners, which the agent cannot link against. */
package dev.stoker.agent.reflect;
