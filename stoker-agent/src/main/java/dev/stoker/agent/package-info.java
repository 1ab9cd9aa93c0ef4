/** The agent's entry point: installs the bridge, the weaver and the class archive in a JVM. */
package dev.stoker.agent;
