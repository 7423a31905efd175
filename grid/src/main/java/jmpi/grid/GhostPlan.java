package jmpi.grid;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.PersistentRequest;
import jmpi.Request;
import jmpi.grid.layout.Box;
import jmpi.grid.layout.BoxCopy;
import jmpi.grid.layout.Decomposition;
import jmpi.grid.layout.Storage;

/** The copies and the messages of one direction of a {@link GhostExchange}. */
final class GhostPlan {
    private static final int TAG = 0;

    /** A copy with its arrays. */
    private record Step(BoxCopy copy, Object source, Object target) {}

    /** A box of a field that is packed into a message or out of one. */
    private record Piece(Field<?> field, Box box) {
        int length() {
            return (int) box.cells() * field.tile.cellLength;
        }
    }

    private final boolean adds;
    private final List<Step> packs = new ArrayList<>();
    private final List<Step> ownCopies = new ArrayList<>();
    private final List<Step> unpacks = new ArrayList<>();
    private final PersistentRequest[] receives;
    private final PersistentRequest[] sends;

    /** @param adds whether values go from ghosts to owners */
    GhostPlan(List<Field<?>> fields, boolean adds) {
        this.adds = adds;
        Comm channel = Grid.channelOf(fields.getFirst().grid.comm());
        SortedMap<Integer, List<Piece>> ghostsByPeer = new TreeMap<>();
        SortedMap<Integer, List<Piece>> cellsByPeer = new TreeMap<>();
        for (Field<?> field : fields) {
            for (Decomposition.Ghosts ghosts : field.grid.decomposition.ghostsHeldBy(channel.rank())) {
                if (ghosts.owner() == channel.rank()) {
                    planOwnCopy(field, adds ? ghosts.held() : ghosts.owned(), adds ? ghosts.owned() : ghosts.held());
                } else {
                    ghostsByPeer
                            .computeIfAbsent(ghosts.owner(), _ -> new ArrayList<>())
                            .add(new Piece(field, ghosts.held()));
                }
            }
            for (Decomposition.Ghosts ghosts : field.grid.decomposition.ghostsOwnedBy(channel.rank())) {
                if (ghosts.holder() != channel.rank()) {
                    cellsByPeer
                            .computeIfAbsent(ghosts.holder(), _ -> new ArrayList<>())
                            .add(new Piece(field, ghosts.owned()));
                }
            }
        }
        this.receives = (adds ? cellsByPeer : ghostsByPeer)
                .entrySet().stream()
                        .map(peer -> channel.recvInit(planMessage(peer.getValue(), false), peer.getKey(), TAG))
                        .toArray(PersistentRequest[]::new);
        this.sends = (adds ? ghostsByPeer : cellsByPeer)
                .entrySet().stream()
                        .map(peer -> channel.sendInit(planMessage(peer.getValue(), true), peer.getKey(), TAG))
                        .toArray(PersistentRequest[]::new);
    }

    void start() {
        PersistentRequest.startAll(receives);
        run(packs, false);
        PersistentRequest.startAll(sends);
        run(ownCopies, adds);
    }

    /**
     * Waits for all messages. Unpacks them in the order of their senders' ranks, so that sums do not depend on which
     * message came first.
     */
    void finish() {
        Request.waitAll(receives);
        run(unpacks, adds);
        Request.waitAll(sends);
    }

    private void planOwnCopy(Field<?> field, Box from, Box to) {
        BoxCopy copy = new BoxCopy(
                field.storage,
                from,
                field.tile.cellLength,
                BoxCopy.Side.of(field.tile, from),
                BoxCopy.Side.of(field.tile, to));
        ownCopies.add(new Step(copy, field.cells, field.cells));
    }

    /** Returns a message's buffer, which has an array for each kind of field. */
    private Buf planMessage(List<Piece> pieces, boolean isSent) {
        Map<Storage, List<Piece>> byStorage = pieces.stream()
                .collect(Collectors.groupingBy(piece -> piece.field.storage, TreeMap::new, Collectors.toList()));
        List<Buf> parts = new ArrayList<>();
        byStorage.forEach((storage, alike) -> {
            Object packed = storage.newArray(
                    Math.toIntExact(alike.stream().mapToLong(Piece::length).sum()));
            int position = 0;
            for (Piece piece : alike) {
                int cellLength = piece.field.tile.cellLength;
                BoxCopy.Side inField = BoxCopy.Side.of(piece.field.tile, piece.box);
                BoxCopy.Side inMessage = BoxCopy.Side.packed(position, piece.box, cellLength);
                if (isSent) {
                    packs.add(new Step(
                            new BoxCopy(storage, piece.box, cellLength, inField, inMessage),
                            piece.field.cells,
                            packed));
                } else {
                    unpacks.add(new Step(
                            new BoxCopy(storage, piece.box, cellLength, inMessage, inField),
                            packed,
                            piece.field.cells));
                }
                position += piece.length();
            }
            parts.add(storage.bufferOf(packed));
        });
        return Buf.concat(parts);
    }

    private static void run(List<Step> steps, boolean adds) {
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            if (adds) {
                step.copy.add(step.source, step.target);
            } else {
                step.copy.copy(step.source, step.target);
            }
        }
    }
}
