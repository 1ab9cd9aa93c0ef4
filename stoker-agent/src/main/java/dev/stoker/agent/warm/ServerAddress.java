package dev.stoker.agent.warm;

/** The content of a warm JVM's state file. */
record ServerAddress(long pid, int port, String clientSecret, String serverSecret) {}
