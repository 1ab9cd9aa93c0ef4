/** The fast paths inside the driver. Each removes a fixed cost, and changes no result. */
package dev.stoker.spark.fast;
