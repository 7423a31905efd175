/**
 * Collects the ranks' profiles, finds what slows the job down, and writes the summary, JSON, timeline and page.
 *
 * <p>May use: {@code comm}, {@code datatype}, {@code fault}, {@code pmi}, {@code process}, {@code profile},
 * {@code records}, {@code runtime}, {@code spi}, {@code stats}, {@code transport}.
 */
@NullMarked
package jmpi.internal.report;

import org.jspecify.annotations.NullMarked;
