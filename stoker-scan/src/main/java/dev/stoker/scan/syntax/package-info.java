/** Reads a source file and parses it with tree-sitter. */
package dev.stoker.scan.syntax;
