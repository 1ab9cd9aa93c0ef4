/** Provides Stoker's managed session to the JUnit, ScalaTest and pytest integrations. */
package dev.stoker.spark.session;
