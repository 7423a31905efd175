/** Collects the ranks' profiles, finds what slows the job down, and writes the summary, JSON, timeline and page. */
@NullMarked
package jmpi.internal.services.report;

import org.jspecify.annotations.NullMarked;
