/**
 * The messages between the launcher and its agents, and the connection that carries them. Commands go down the launch
 * tree, and events come up. They are serialized Java objects, so all hosts need the same build of jmpi.
 *
 * <p>Of the launcher's packages it may use {@code job}, {@code placement} and {@code util}.
 */
@NullMarked
package jmpi.launcher.wire;

import org.jspecify.annotations.NullMarked;
