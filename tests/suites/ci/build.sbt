scalaVersion := "2.12.21"

libraryDependencies += "org.apache.spark" %% "spark-sql" % "3.5.10"
libraryDependencies += "org.scalatest" %% "scalatest-funsuite" % "3.2.19" % Test

Test / unmanagedSourceDirectories := Seq((Test / scalaSource).value)
Test / fork := true
Test / javaOptions += "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED"
