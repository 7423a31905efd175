package jmpi.internal.services.io;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import jmpi.MpiException;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.comm.CommImpl;
import jmpi.internal.comm.IntraCommFactory;
import jmpi.internal.engine.fault.CommunicatorFaults;
import jmpi.internal.engine.p2p.SendMode;
import jmpi.internal.engine.p2p.Transfer;
import org.jspecify.annotations.Nullable;

/**
 * Writes a {@link Draft} beside a file, and renames it over that once every rank's data is on the disk. Its calls are
 * collective, and callers have entered the guard.
 *
 * <p>A rank that fails waits for nobody, since the others may be in any call. It sends them the cause and revokes the
 * draft's communicator, which fails their calls on the draft.
 */
public final class Replacement {
    private static final int CAUSE_TAG = 0;

    /** The cause is sent before the revocation, which may overtake it. Only the text of an error depends on it. */
    private static final long MAX_CAUSE_DELAY_NS = TimeUnit.SECONDS.toNanos(5);

    public final FileImpl file;

    /** A private communicator, which stays usable after the draft's communicator is revoked. */
    public final CommImpl comm;

    private final Path path;
    private Path target;

    /** Only rank 0 has it. */
    private @Nullable Draft draft;

    /** Deletes the draft when the rank closes, in case the job is aborted during the replacement. */
    private final AutoCloseable releasingDraft = this::releaseDraft;

    public Replacement(OpenFiles files, CommImpl parent, Path path) {
        this.path = path;
        this.target = path;
        files.awaitClosed(parent, path, true);
        this.comm = new IntraCommFactory(parent).ofAllRanks(null);
        comm.runtime.transports.resources().closeWithRank(releasingDraft);
        try {
            this.file = openDraft(files);
        } catch (MpiException e) {
            release();
            throw e;
        }
    }

    /** Syncs the draft and renames it over the target. Called after the program's writer has returned. */
    public void commit() {
        try {
            file.comm.guard.checkUsable();
            file.sync();
        } catch (MpiException e) {
            abandon(e);
            throw e;
        }
        try {
            // All writers have returned, so all ranks get here.
            FileErrors.throwOnAll(comm, path, closeFile());
            FileErrors.runOnFirst(
                    comm, "replace", path, () -> requireNonNull(draft).commit());
            var _ = FileErrors.attempt("replace", path, () -> FileLookup.refresh(target));
        } finally {
            release();
        }
    }

    /** Discards the draft after the program's writer has thrown. If another rank failed first, throws that failure. */
    public void abandon(Throwable thrown) {
        try {
            comm.runtime.progress.progressOnce();
            long context = file.comm.context.context();
            if (faults().ofCommunicator(context) == null) {
                sendCause(thrown);
                comm.runtime.engine.faults.revoke(context);
            } else if (thrown instanceof MpiException failure
                    && failure.reason() == MpiException.Reason.REVOKED
                    && receiveCause() instanceof MpiException cause) {
                throw cause;
            }
        } finally {
            // Every rank deletes the draft, since the exception may end the job before rank 0 gets here.
            var _ = FileErrors.attempt("delete", path, file::delete);
            var _ = closeFile();
            release();
        }
    }

    private FileImpl openDraft(OpenFiles files) {
        FileErrors.runOnAll(comm, "replace", path, () -> {
            // Replace the file that a symbolic link points to, and not the link.
            target = FileLookup.followLinks(path);
            // If the JDK cannot encode the draft's name, fail here, where all ranks learn of the failure.
            var _ = Draft.pathOf(target, 0);
            if (comm.rank() == 0) {
                draft = Draft.of(target);
                draft.takeOwner();
            }
        });
        Path draftPath = Draft.pathOf(target, (int) comm.collectives.bcast(draft == null ? 0 : draft.number, 0));
        FileImpl opened = FileImpl.open(files, comm, path, draftPath, READ, WRITE, NOFOLLOW_LINKS);
        try {
            checkSameOnAllHosts(opened);
        } catch (MpiException e) {
            opened.close();
            throw e;
        }
        return opened;
    }

    /**
     * Checks that all ranks opened the same inode. If a folder's timestamps are coarse, an NFS client may resolve the
     * draft's name to the previous draft, which is now the target.
     */
    private void checkSameOnAllHosts(FileImpl opened) {
        if (!opened.isOnNfs) {
            return;
        }
        long[] own = new long[1];
        FileErrors.runOnAll(
                comm, "replace", path, () -> own[0] = opened.local instanceof NfsFile nfs ? nfs.inode() : 0);
        long first = comm.collectives.bcast(own[0], 0);
        FileErrors.runOnAll(comm, "replace", path, () -> {
            if (own[0] != first && own[0] != 0 && first != 0) {
                throw new IOException("this host sees another file than rank 0 under the name of the draft");
            }
        });
    }

    /** Returns any failed write, even one that the writer has caught. */
    private @Nullable MpiException closeFile() {
        try {
            file.close();
            return file.firstFailedWrite;
        } catch (MpiException e) {
            return e;
        }
    }

    /**
     * Sends the cause to all other ranks. A death or a revocation is sent as an empty text, so that they throw their
     * own REVOKED exception and can recover.
     */
    private void sendCause(Throwable thrown) {
        MpiException cause = thrown instanceof MpiException known
                ? known
                : new MpiException(MpiException.Reason.IO, "cannot replace " + path + ": " + thrown, thrown);
        BufferDescriptor text =
                BufferDescriptor.of(CommunicatorFaults.isFault(cause) ? new byte[0] : FileErrors.textOf(cause));
        for (int rank = 0; rank < comm.size(); rank++) {
            if (rank != comm.rank()) {
                var _ = comm.runtime.engine.send(
                        comm.context,
                        0,
                        rank,
                        CAUSE_TAG,
                        Element.BYTE,
                        text.memory,
                        0,
                        text.bytes,
                        SendMode.NONBLOCKING);
            }
        }
    }

    private @Nullable MpiException receiveCause() {
        byte[] text = new byte[FileErrors.TEXT_BYTES];
        Transfer receive = comm.pointToPoint.irecv(BufferDescriptor.of(text), Ranks.ANY, CAUSE_TAG);
        try {
            comm.runtime.progress.await(receive, MAX_CAUSE_DELAY_NS);
            if (!receive.isDone()) {
                return null;
            }
        } finally {
            var _ = comm.runtime.engine.cancel(receive);
        }
        receive.throwIfFailed();
        return text[0] == 0 ? null : FileErrors.decode(comm, receive.source(), path, text);
    }

    private CommunicatorFaults faults() {
        return comm.runtime.engine.faults.communicators;
    }

    private void release() {
        comm.runtime.transports.resources().closeNow(releasingDraft);
        comm.free();
    }

    private void releaseDraft() {
        if (draft != null) {
            var _ = FileErrors.attempt("delete", path, draft::close);
        }
    }
}
