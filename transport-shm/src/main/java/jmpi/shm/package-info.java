/** Carries packets between the ranks of one host. Each rank owns one in-memory file, its inbox followed by its heap. */
@NullMarked
package jmpi.shm;

import org.jspecify.annotations.NullMarked;
