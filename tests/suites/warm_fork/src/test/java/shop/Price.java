package shop;

import java.io.Serializable;

/** The class that a test edits between runs. It is also a bean, for generated code to use. */
public class Price implements Serializable {
  private static final long serialVersionUID = 1;

  private long amount = 1;

  public long getAmount() {
    return amount;
  }

  public void setAmount(long amount) {
    this.amount = amount;
  }
}
