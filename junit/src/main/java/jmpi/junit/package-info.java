/** Runs JUnit tests on several ranks. See {@link jmpi.junit.MpiTest}. */
@NullMarked
package jmpi.junit;

import org.jspecify.annotations.NullMarked;
