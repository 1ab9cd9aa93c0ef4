/** Entry points that check a project's build files and count its test JVMs, without running it. */
package dev.stoker.doctor;
