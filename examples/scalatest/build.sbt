scalaVersion := "2.13.18"

libraryDependencies ++= Seq(
  "org.apache.spark" %% "spark-sql" % sys.props.getOrElse("spark.version", "4.3.0"),
  "org.scalatest" %% "scalatest-funsuite" % "3.2.19" % Test
)
