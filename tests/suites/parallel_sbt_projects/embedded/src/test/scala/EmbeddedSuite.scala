import java.io.File
import org.scalatest.funsuite.AnyFunSuite
import scala.sys.process._

class EmbeddedSuite extends AnyFunSuite {
  test("child process") {
    new File("embedded-started").createNewFile()
    val deadline = System.nanoTime + 600e9.toLong
    while (!new File("forked/fork-started").exists && System.nanoTime < deadline) Thread.sleep(100)
    assert(Seq("printenv", "JAVA_TOOL_OPTIONS").!!.trim == sys.env("USER_OPTIONS"))
  }
}
