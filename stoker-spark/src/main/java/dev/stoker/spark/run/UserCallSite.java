package dev.stoker.spark.run;

import dev.stoker.core.Location;

/**
 * A line of user code.
 *
 * @param identity identifies the line independently of its line number
 */
public record UserCallSite(Location location, String identity) {}
