"""One patch of PySpark or Py4J for each `spark.stoker.fast.*` setting."""
