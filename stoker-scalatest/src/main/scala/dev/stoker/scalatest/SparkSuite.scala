package dev.stoker.scalatest

import java.util.ArrayList
import java.util.function.Consumer

import dev.stoker.spark.session.SparkScope
import org.apache.spark.sql.SparkSession
import org.scalatest.{Args, Failed, Outcome, Status, TestSuite, TestSuiteMixin}

/**
 * Provides `spark`, and removes the state that each test creates when it ends. Mix it in last.
 *
 * A method that is called in the suite's body applies to every test; in a test, it applies to the
 * rest of that test. The same class file runs on Scala 2.12 and 2.13, so it uses no Scala
 * collection.
 */
trait SparkSuite extends TestSuiteMixin { this: TestSuite =>
  private val declared = new ArrayList[Consumer[SparkScope]]
  private val runningTest = new ThreadLocal[SparkScope]
  @volatile private var suite: SparkScope = _

  @transient lazy val spark: SparkSession =
    if (suite == null) throw new IllegalStateException(
      "spark is unavailable until the suite runs: use it in a test, beforeAll or a lazy val.")
    else suite.getSession()

  protected def sparkSetting(key: String, value: String): Unit = declare(_.set(key, value))

  protected def allowFinding(kind: String, reason: String): Unit = declare(_.allow(kind, reason))

  protected def sparkBudget(
      leakedCaches: Long = Long.MaxValue,
      cachedBytes: Long = Long.MaxValue,
      planSize: Long = Long.MaxValue,
      jobs: Long = Long.MaxValue,
      shuffles: Long = Long.MaxValue): Unit =
    declare(_.setBudget(leakedCaches, cachedBytes, planSize, jobs, shuffles))

  abstract override def run(testName: Option[String], args: Args): Status = {
    // Always isolated, since sbt runs suites in parallel without indicating it.
    suite = SparkScope.enter(getClass.getName, false, null, true)
    try {
      declared.forEach(_.accept(suite))
      super.run(testName, args)
    } finally suite.close()
  }

  abstract override def withFixture(test: NoArgTest): Outcome = {
    val scope = SparkScope.enter(getClass.getName + ": " + test.name, true, suite, false)
    runningTest.set(scope)
    try {
      scope.activate()
      scope.startMeasuringBudgetUsage()
      val outcome = super.withFixture(test)
      if (outcome.isSucceeded) scope.checkBudget()
      outcome
    } catch {
      case overBudget: AssertionError => Failed(overBudget)
    } finally {
      runningTest.remove()
      scope.close()
    }
  }

  private def declare(declaration: Consumer[SparkScope]): Unit = {
    val test = runningTest.get
    if (test != null) {
      declaration.accept(test)
      if (test.getStaticSettings != suite.getStaticSettings) {
        throw new IllegalStateException(
          "A static setting takes a new context, so call sparkSetting in the suite's body.")
      }
      test.startMeasuringBudgetUsage()
    } else if (suite != null) {
      declaration.accept(suite)
    } else {
      declared.add(declaration)
    }
  }
}
