/** The signatures in {@code kinds.json}, and the search for them in a line of text. */
package dev.stoker.core.signature;
