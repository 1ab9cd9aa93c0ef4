package dev.stoker.spark.compat;

import java.util.Map;
import javax.xml.stream.XMLStreamReader;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** The private state of the parser of Hadoop's configuration files. */
public final class HadoopParserAccessor {
  private static final String PARSER = "org.apache.hadoop.conf.Configuration$Parser";
  private static final ReflectiveSparkMember READER = ReflectiveSparkMember.field("reader", PARSER);
  private static final ReflectiveSparkMember RESOURCE_NAME =
      ReflectiveSparkMember.field("name", PARSER);
  private static final ReflectiveSparkMember DEPRECATIONS =
      ReflectiveSparkMember.field("deprecations", PARSER);
  private static final ReflectiveSparkMember CONFIGURATION =
      ReflectiveSparkMember.field("this$0", PARSER);
  private static final ReflectiveSparkMember PROPERTY_TAGS =
      ReflectiveSparkMember.field("propertyTagsMap", Configuration.class.getName());

  private HadoopParserAccessor() {}

  public static @Nullable String getResourceUrl(Object parser) {
    return READER.<XMLStreamReader>get(parser).getLocation().getSystemId();
  }

  public static String getResourceName(Object parser) {
    return RESOURCE_NAME.get(parser);
  }

  public static Object getDeprecations(Object parser) {
    return DEPRECATIONS.get(parser);
  }

  public static boolean hasPropertyTags(Object parser) {
    return !PROPERTY_TAGS.<Map<?, ?>>get(CONFIGURATION.get(parser)).isEmpty();
  }
}
