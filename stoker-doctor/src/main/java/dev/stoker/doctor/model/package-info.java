/**
 * Describes a build and its host: source text with positions, settings, and the fixes that edit
 * them.
 */
package dev.stoker.doctor.model;
