/** Detects rule violations in one lowered file, and parses the comments that suppress them. */
package dev.stoker.scan.rules;
