package jmpi.internal.services.io;

import jmpi.MpiException;
import org.jspecify.annotations.Nullable;

/** The part of closing that needs the other ranks. It ends when all have closed, and fails if that failed on any. */
final class FileClosing extends FileOperation {
    /** False once the program's {@code close} has returned. A failure is then reported when the rank closes. */
    boolean hasCaller = true;

    private final OpenFiles files;
    private final boolean isLeftOpen;
    private final FileErrors.@Nullable Step deletion;

    /** @param deletion rank 0's step if the file is to be deleted */
    FileClosing(OpenFiles files, FileImpl file, boolean isLeftOpen, FileErrors.@Nullable Step deletion) {
        super(file, true);
        this.files = files;
        this.isLeftOpen = isLeftOpen;
        this.deletion = deletion;
    }

    /** Starts closing. Call this only after all of the rank's accesses have ended. */
    void begin() {
        take("close", file.disk::close);
        comm.runtime.transports.resources().closeNow(file.disk);
        if (deletion != null && file.isOnNfs) {
            // Delete only after all ranks have closed: an NFS server removes a file even if other hosts have it open.
            atEnd(this::deleteIfFailed);
            agreeOnOutcome(() -> {
                delete();
                agreeOnOutcome(this::end);
            });
        } else {
            // Deleting at once is safe, since the other ranks' descriptors stay valid.
            delete();
            if (isLeftOpen) {
                end();
            } else {
                agreeOnOutcome(this::end);
            }
        }
    }

    private void deleteIfFailed() {
        if (failure != null) {
            delete();
        }
    }

    private void delete() {
        if (deletion != null && comm.rank() == 0) {
            take("delete", deletion);
        }
    }

    private void take(String action, FileErrors.Step step) {
        if (attempt(action, step) instanceof MpiException outcome) {
            note(outcome);
            if (!hasCaller) {
                files.onLateFailure(outcome);
            }
        }
    }
}
