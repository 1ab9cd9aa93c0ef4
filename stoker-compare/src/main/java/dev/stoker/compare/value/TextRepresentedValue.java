package dev.stoker.compare.value;

import java.io.Serializable;

/** A value that is fully described by its text, such as an enum constant or a calendar interval. */
public record TextRepresentedValue(String text) implements Serializable {}
