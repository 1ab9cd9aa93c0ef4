import org.apache.spark.sql.catalyst.expressions.codegen.CodeAndComment;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator$;

/** Generated code that reads a constant of the project, which the compiler inlines. */
public class InlinedConstant {
  public static final int VALUE = Integer.getInteger("constant", 0);

  public static Object readInGeneratedCode() {
    String source = "public Object generate(Object[] references) { return InlinedConstant.VALUE; }";
    CodeAndComment code = new CodeAndComment(source, new scala.collection.mutable.HashMap<>());
    return CodeGenerator$.MODULE$.compile(code)._1().generate(new Object[0]);
  }
}
