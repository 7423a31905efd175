package jmpi.tests.suite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jmpi.tests.suite.Checks.refused;
import static jmpi.tests.suite.Checks.same;

import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import jmpi.Codec;
import jmpi.Comm;
import jmpi.GenericType;
import jmpi.MpiException.Reason;
import jmpi.ObjectCalls;
import jmpi.Request;
import jmpi.ValueRequest;

/** Java objects. Every job's serial filter rejects {@link Forbidden}. */
final class ObjectCases extends Cases {
    record Note(int from, String text) implements Serializable {}

    record Forbidden() implements Serializable {}

    static final class Unreadable implements Serializable {
        private static final long serialVersionUID = 1;

        private void readObject(ObjectInputStream in) {
            throw new AssertionError("readObject ran");
        }

        /** Makes it look like a stand-in for an object of any type. */
        private Object readResolve() {
            return this;
        }
    }

    private static final Codec<String> TEXT = new Codec<>() {
        @Override
        public void encode(String value, OutputStream out) throws IOException {
            out.write(value.getBytes(UTF_8));
        }

        @Override
        public String decode(InputStream in) throws IOException {
            return new String(in.readAllBytes(), UTF_8);
        }
    };

    @Case
    void objectsOfAnyLengthArrive() {
        ObjectCalls<Note> notes = comm.objects(Note.class);
        for (int length : new int[] {0, 5000, 700_000}) {
            Request sent = notes.isend(new Note(rank, "x".repeat(length)), next, 3);
            same(
                    notes.recv(Comm.ANY_SOURCE, 3),
                    new ObjectCalls.Received<>(new Note(previous, "x".repeat(length)), previous, 3));
            sent.waitFor();
            ValueRequest<ObjectCalls.Received<String>> text = comm.objects(TEXT).irecv(previous, 4);
            comm.objects(TEXT).send("é".repeat(length), next, 4);
            same(text.value().value(), "é".repeat(length));
        }
    }

    @Case
    void collectivesKeepRankOrder() {
        ObjectCalls<String> texts = comm.objects(TEXT);
        List<String> all = IntStream.range(0, size)
                .mapToObj(i -> Integer.toString(i).repeat(i * 3000))
                .toList();
        String joined = String.join("", all);
        int root = size - 1;
        same(texts.bcast(rank == root ? joined : null, root), joined);
        same(texts.gather(all.get(rank), root), rank == root ? all : List.of());
        same(texts.allGather(all.get(rank)), all);
        same(texts.scatter(rank == root ? all : null, root), all.get(rank));
        same(texts.reduce(all.get(rank), String::concat, root), rank == root ? Optional.of(joined) : Optional.empty());
        same(texts.scan(all.get(rank), String::concat), String.join("", all.subList(0, rank + 1)));
        same(
                texts.allToAll(all.stream().map(text -> all.get(rank) + text).toList()),
                all.stream().map(text -> text + all.get(rank)).toList());
        same(texts.allReduce(all.get(rank), String::concat), joined);
    }

    @Case
    void theSerialFilterAndTheTypeAreHonoured() {
        ObjectCalls<Object> any = comm.objects(Object.class);
        refused(Reason.CODEC, "NotSerializable", () -> any.send(new Object(), next, 0));
        any.send(new Forbidden(), next, 0);
        any.send("no note", next, 0);
        any.send(new Note(1, ""), next, 0);
        refused(Reason.CODEC, "REJECTED", () -> any.recv(previous, 0));
        refused(Reason.CODEC, "Cannot cast", () -> comm.objects(Note.class).recv(previous, 0));
        same(any.recv(previous, 0).value(), new Note(1, ""));
    }

    @Case
    void anObjectOfAnotherTypeIsNotRead() {
        ObjectCalls<Object> any = comm.objects(Object.class);
        Unreadable bad = new Unreadable();
        for (Object wrong : List.of(bad, List.of(bad), new Object[] {bad}, (Runnable & Serializable) bad::toString)) {
            any.send(wrong, next, 0);
            refused(Reason.CODEC, "Cannot cast", () -> comm.objects(Note.class).recv(previous, 0));
            any.send(wrong, next, 0);
            refused(
                    Reason.CODEC,
                    "Cannot cast",
                    () -> comm.objects(Note[].class).recv(previous, 0));
        }
        // These are written as objects of other classes.
        same(comm.objects(List.class).allGather(List.of(1)), Collections.nCopies(size, List.of(1)));
        same(comm.objects(LocalDate.class).allGather(LocalDate.EPOCH), Collections.nCopies(size, LocalDate.EPOCH));
        same(
                comm.objects(IntSupplier.class)
                        .bcast((IntSupplier & Serializable) () -> 7, 0)
                        .getAsInt(),
                7);
    }

    @Case
    void nullIsRefusedByNameAndOnAllRanks() {
        ObjectCalls<Word> words = comm.objects(Word.class);
        refused(Reason.CODEC, "cannot send null", () -> words.send(null, next, 0));
        Word own = rank == 0 ? null : new Word("", rank);
        String why = rank == 0 ? "cannot send null" : "rank 0 could not encode";
        refused(Reason.CODEC, why, () -> words.allGather(own));
        refused(Reason.CODEC, why, () -> words.gather(own, 0));
        refused(Reason.CODEC, why, () -> words.allToAll(Collections.nCopies(size, own)));
        same(words.allGather(new Word(null, 1)), Collections.nCopies(size, new Word(null, 1)));
    }

    private record Word(String text, int count) {}

    @Case
    void recordsAndGenericTypesNeedNeitherSerializableNorACast() {
        same(comm.objects(Word.class).bcast(new Word("root", rank), size - 1), new Word("root", size - 1));
        ObjectCalls<List<Word>> lists = comm.objects(new GenericType<List<Word>>() {});
        List<List<Word>> got = lists.allToAll(IntStream.range(0, size)
                .mapToObj(to -> Collections.nCopies(5000 * to, new Word("from", rank)))
                .toList());
        for (int from = 0; from < size; from++) {
            same(got.get(from), Collections.nCopies(5000 * rank, new Word("from", from)));
        }
        same(
                comm.objects(String.class).exScan("x", String::concat),
                Optional.of("x".repeat(rank)).filter(text -> rank > 0));
    }
}
