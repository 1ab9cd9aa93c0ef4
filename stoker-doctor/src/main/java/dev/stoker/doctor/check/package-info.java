/** Checks the model for heap, version and test setup problems, and reports them as findings. */
package dev.stoker.doctor.check;
