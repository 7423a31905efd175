/**
 * What runs on every host of a job: it starts and binds the local ranks, serves PMI to them, forwards their output, and
 * starts the agents of its children in the launch tree. An agent is what Hydra calls a proxy, and PRRTE a daemon.
 *
 * <p>Of the launcher's packages it may use {@code wire}, {@code program}, {@code job}, {@code placement}, {@code os}
 * and {@code util}.
 */
@NullMarked
package jmpi.launcher.node;

import org.jspecify.annotations.NullMarked;
