/**
 * Keeps the JVM of a build tool's fork for the next run. The fork runs {@link WarmJvmClient}, and
 * hands its main class and standard streams to a {@link WarmJvmServer}.
 */
package dev.stoker.agent.warm;
