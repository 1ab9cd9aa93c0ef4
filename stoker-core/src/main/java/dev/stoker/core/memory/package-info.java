/** The memory limit of the machine or container, and the heap sizes that fit it. */
package dev.stoker.core.memory;
