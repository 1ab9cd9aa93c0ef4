/** Entry points that read build logs and JUnit XML reports into findings or test outcomes. */
package dev.stoker.triage;
