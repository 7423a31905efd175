package jmpi.tcp;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.concurrent.locks.LockSupport;
import jmpi.ffi.EventDescriptor;
import jmpi.internal.transport.spi.NetworkTransport;

/**
 * Wakes a sleeping rank when a socket is ready. The rank waits for shared memory and the network together, which needs
 * a file descriptor, and the JDK exposes none for a socket or a selector. So a thread selects, and signals an eventfd.
 */
final class SleepWatcher implements AutoCloseable {
    private final Selector selector;
    private final EventDescriptor event;
    private final Thread thread =
            Thread.ofPlatform().name("jmpi-watcher").daemon().unstarted(this::watch);
    private volatile boolean isArmed;
    private volatile boolean hasNews;

    // The monitor guards these, and the use of the descriptor.
    private boolean isSignalled;
    private boolean isClosed;

    SleepWatcher(Arena arena) throws IOException {
        this.selector = Selector.open();
        try {
            this.event = new EventDescriptor(arena);
        } catch (IOException e) {
            selector.close();
            throw e;
        }
        thread.start();
    }

    SelectionKey add(SocketChannel channel) throws IOException {
        SelectionKey key = channel.register(selector, SelectionKey.OP_READ);
        selector.wakeup();
        return key;
    }

    void watchForRoom(SelectionKey key, boolean isWanted) {
        int operations = SelectionKey.OP_READ | (isWanted ? SelectionKey.OP_WRITE : 0);
        if (key.interestOps() != operations) {
            key.interestOps(operations);
            selector.wakeup();
        }
    }

    /** A closed socket keeps its descriptor until the selector has run. */
    void onSocketClosed() {
        selector.wakeup();
        isArmed = true;
        LockSupport.unpark(thread);
    }

    /** Tells the rank, from another thread, of a change that it may be waiting for. */
    void wake() {
        hasNews = true;
        signal();
    }

    /** As {@link NetworkTransport#prepareToSleep}. */
    synchronized int arm() {
        if (isSignalled) {
            isSignalled = false;
            event.clear();
        }
        if (hasNews) {
            hasNews = false;
            return NetworkTransport.STAY_AWAKE;
        }
        isArmed = true;
        LockSupport.unpark(thread);
        return event.number();
    }

    @Override
    public void close() throws IOException {
        synchronized (this) {
            isClosed = true;
            event.close();
        }
        selector.close();
        LockSupport.unpark(thread);
    }

    private synchronized void signal() {
        if (!isSignalled && !isClosed) {
            isSignalled = true;
            event.signal();
        }
    }

    private void watch() {
        try {
            while (selector.isOpen()) {
                // Clear the interrupt flag, or every later park and select would return at once.
                var _ = Thread.interrupted();
                if (!isArmed) {
                    LockSupport.park();
                } else if (selector.select(_ -> {}) > 0) {
                    isArmed = false;
                    signal();
                }
            }
        } catch (ClosedSelectorException | IOException closed) {
            // The thread can end: a sleeping rank also wakes by its timeout.
        }
    }
}
