/** Low-level utilities: reflection into Spark, Scala collections, JSON and validation errors. */
package dev.stoker.compare.support;
