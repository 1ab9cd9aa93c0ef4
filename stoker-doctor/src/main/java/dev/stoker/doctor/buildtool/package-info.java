/** Reads the build files and arguments of Maven, Gradle, sbt and pytest into the model. */
package dev.stoker.doctor.buildtool;
