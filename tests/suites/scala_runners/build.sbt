scalaVersion := "2.13.18"

libraryDependencies ++= Seq(
  "org.apache.spark" %% "spark-sql" % "4.3.0",
  "org.scalameta" %% "munit" % "1.2.4" % Test,
  "org.specs2" %% "specs2-core" % "4.21.0" % Test,
  "org.scalatest" %% "scalatest-funsuite" % "3.2.19" % Test
)

// Each suite starves a JVM of its own.
Test / testGrouping := (Test / definedTests).value.map { suite =>
  val opens = Seq("java.nio", "sun.nio.ch", "java.lang.invoke", "sun.util.calendar")
  val options = "-Xmx1g" +: opens.map(name => s"--add-opens=java.base/$name=ALL-UNNAMED")
  Tests.Group(suite.name, Seq(suite), Tests.SubProcess(ForkOptions().withRunJVMOptions(options.toVector)))
}
