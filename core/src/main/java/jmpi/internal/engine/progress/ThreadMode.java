package jmpi.internal.engine.progress;

/**
 * Which threads use the engine.
 *
 * @param anyCaller whether threads other than the first may call
 * @param concurrentCallers whether they may do so at the same time
 * @param progressThread whether transfers advance between calls
 */
public record ThreadMode(boolean anyCaller, boolean concurrentCallers, boolean progressThread) {
    boolean needsLock() {
        return anyCaller || progressThread;
    }
}
