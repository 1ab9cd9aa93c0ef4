/** Lowers Java, Scala and Python syntax trees to one intermediate representation. */
package dev.stoker.scan.ir;
