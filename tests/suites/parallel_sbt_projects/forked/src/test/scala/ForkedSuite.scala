import java.io.File
import org.scalatest.funsuite.AnyFunSuite
import scala.sys.process._

class ForkedSuite extends AnyFunSuite {
  test("child process") {
    new File("fork-started").createNewFile()
    assert(sys.props.contains("stoker.run"), "sbt's fork has no agent")
    assert(Seq("printenv", "JAVA_TOOL_OPTIONS").!!.trim == sys.env("USER_OPTIONS"))
  }
}
