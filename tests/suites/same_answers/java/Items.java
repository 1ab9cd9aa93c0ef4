import java.io.Serializable;
import java.util.Collections;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/** A 64 MB cache of objects that lose a field if they are serialized. */
public class Items {
  public static class Priced {
    int price;
  }

  public static class Item extends Priced implements Serializable {
    byte[] picture = new byte[1 << 18];
  }

  private static JavaRDD<Item> items;

  public static int sumPrices(JavaSparkContext context) {
    if (items == null) {
      items = context.parallelize(Collections.nCopies(256, 1), 2).map(Items::createItem).cache();
    }
    return items.map(item -> item.price).reduce(Integer::sum);
  }

  private static Item createItem(int price) {
    Item item = new Item();
    item.price = price;
    return item;
  }
}
