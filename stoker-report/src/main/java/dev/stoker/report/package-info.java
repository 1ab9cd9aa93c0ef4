/** Merges a run's journals into a report, applies the baseline, and renders each format. */
package dev.stoker.report;
