// sbt forks the tests of one project while a test of the other is running in sbt's own JVM.
ThisBuild / scalaVersion := "2.12.21"
ThisBuild / libraryDependencies += "org.scalatest" %% "scalatest-funsuite" % "3.2.19" % Test
Global / concurrentRestrictions := Nil

lazy val embedded = project

lazy val forked = project.settings(
  Test / fork := true,
  Test / javaOptions := {
    val marker = (ThisBuild / baseDirectory).value / "embedded-started"
    val deadline = System.nanoTime + 600e9.toLong
    while (!marker.exists && System.nanoTime < deadline) Thread.sleep(100)
    Nil
  }
)
