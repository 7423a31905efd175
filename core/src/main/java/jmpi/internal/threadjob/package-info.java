/**
 * Jobs whose ranks are threads of this JVM: it starts them, ends them at the first failure, and finds their deadlocks.
 *
 * <p>May use: {@code diagnosis}, {@code fault}, {@code pmi}, {@code process}, {@code progress}, {@code runtime},
 * {@code settings}, {@code spi}, {@code startup}, {@code transport}.
 */
@NullMarked
package jmpi.internal.threadjob;

import org.jspecify.annotations.NullMarked;
