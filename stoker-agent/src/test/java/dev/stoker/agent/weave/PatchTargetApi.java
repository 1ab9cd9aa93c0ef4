package dev.stoker.agent.weave;

/** Implemented by {@link PatchTarget}, whose patched copy is in another class loader. */
public interface PatchTargetApi {
  String getName();

  long multiply(long factor, int count);

  void append(StringBuilder output);

  int parse(String text);

  int parse(String text, int defaultValue);
}
