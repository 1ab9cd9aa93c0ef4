import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;

public class PlanListener extends SparkListener {
  private volatile String text = "";

  @Override
  public void onOtherEvent(SparkListenerEvent event) {
    if (event instanceof SparkListenerSQLExecutionStart start) {
      text = start.physicalPlanDescription();
    }
  }

  public String getText() {
    return text;
  }
}
