/**
 * Connects the agent to Spark: follows the lifecycle of contexts and scopes, and applies test
 * defaults.
 */
package dev.stoker.spark.attach;
