/**
 * Binds libucp. Handles and pointers are plain {@code long}s, so that no call makes garbage.
 *
 * <p>It uses nothing of jmpi outside this module.
 */
@NullMarked
package jmpi.ffi.ucx;

import org.jspecify.annotations.NullMarked;
