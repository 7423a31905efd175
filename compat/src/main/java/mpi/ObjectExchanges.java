package mpi;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Array;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import jmpi.ObjectCalls;

/** Turns MPJ's collectives on {@link MPI#OBJECT} into core's, in which each rank's block is one array. */
final class ObjectExchanges {
    private final jmpi.Comm comm;

    ObjectExchanges(jmpi.Comm comm) {
        this.comm = comm;
    }

    void bcast(Span data, int root) {
        if (isRoot(root)) {
            into(data).bcast(ObjectSlots.read(data), root);
        } else {
            ObjectSlots.write(data, into(data).bcast(null, root));
        }
    }

    void gather(Span send, Portions recv, int root) {
        boolean isRoot = isRoot(root);
        List<Object[]> blocks = into(recv.first()).gather(ObjectSlots.read(send), root);
        if (isRoot) {
            write(recv, blocks);
        }
    }

    void scatter(Portions send, Span recv, int root) {
        ObjectSlots.write(recv, into(recv).scatter(isRoot(root) ? read(send) : null, root));
    }

    void allGather(Span send, Portions recv) {
        write(recv, into(recv.first()).allGather(ObjectSlots.read(send)));
    }

    void allToAll(Portions send, Portions recv) {
        write(recv, into(recv.first()).allToAll(read(send)));
    }

    void reduce(Span send, Span recv, Op op, int root) {
        boolean isRoot = isRoot(root);
        Optional<Object[]> result = into(send).reduce(ObjectSlots.read(send), operator(op, send), root);
        if (isRoot) {
            ObjectSlots.write(recv, result.orElseThrow());
        }
    }

    void allReduce(Span send, Span recv, Op op) {
        ObjectSlots.write(recv, into(send).allReduce(ObjectSlots.read(send), operator(op, send)));
    }

    void scan(Span send, Span recv, Op op) {
        ObjectSlots.write(recv, into(send).scan(ObjectSlots.read(send), operator(op, send)));
    }

    void reduceScatter(Portions send, Span recv, Op op) {
        Span own = send.among(comm.size()).block(comm.rank());
        ObjectSlots.write(
                recv.withCount(own.count()),
                into(own).allToAll(read(send)).stream()
                        .reduce(operator(op, own))
                        .orElseThrow());
    }

    /** The function sees arrays of the same class and layout as the program's own. */
    private static BinaryOperator<Object[]> operator(Op op, Span model) {
        User_function function = Op.forObjects(op);
        return (left, right) -> {
            if (left.length == 0) {
                return left;
            }
            Span in = filled(model, left);
            Span inOut = filled(model, right);
            function.Call(
                    in.present(),
                    in.offset(),
                    inOut.present(),
                    inOut.offset(),
                    (int) model.count(),
                    requireNonNull(model.datatype()));
            return ObjectSlots.read(inOut);
        };
    }

    private static Span filled(Span model, Object[] objects) {
        int offset = (int) Math.max(0, -model.start() / Base.OBJECT.bytes);
        int length = offset + (int) Math.max(0, model.end() / Base.OBJECT.bytes);
        Object array = Array.newInstance(ObjectSlots.arrayOf(model).getClass().componentType(), length);
        Span span = Span.of(array, offset, model.count(), model.datatype());
        ObjectSlots.write(span, objects);
        return span;
    }

    /** A reduction's operands go into arrays like its send buffer. */
    private ObjectCalls<Object[]> into(Span room) {
        return comm.objects(ObjectFormat.codecFor(room));
    }

    private boolean isRoot(int root) {
        return new Exchanges(comm, true).isRoot(root);
    }

    private List<Object[]> read(Portions portions) {
        Portions.Divided all = portions.among(comm.size());
        return IntStream.range(0, comm.size())
                .mapToObj(rank -> ObjectSlots.read(all.block(rank)))
                .toList();
    }

    private void write(Portions portions, List<Object[]> blocks) {
        Portions.Divided all = portions.among(comm.size());
        for (int rank = 0; rank < blocks.size(); rank++) {
            ObjectSlots.write(all.block(rank), blocks.get(rank));
        }
    }
}
