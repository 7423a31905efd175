package jmpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class RecordCodecTest {
    private enum Colour {
        RED,
        GREEN
    }

    private sealed interface Tree<T> {}

    private record Leaf<T>(T value) implements Tree<T> {}

    private record Fork<T>(Tree<T> left, Tree<T> right) implements Tree<T> {}

    private record Numbers(boolean z, byte b, short s, char c, int i, long l, float f, double d, Long boxed) {}

    @SuppressWarnings("ArrayRecordComponent")
    private record Everything(
            Numbers numbers,
            String text,
            Colour colour,
            double[][] grid,
            boolean[] flags,
            List<? extends Numbers> list,
            Map<String, Set<Integer>> map,
            Optional<String> maybe,
            Tree<String> tree,
            List<String>[] lists) {}

    private record Age(int years) {
        Age {
            if (years < 0) {
                throw new IllegalArgumentException("negative");
            }
        }
    }

    private record Point(int x, int y) {}

    private record Loose(List<Object> things) {}

    private record Node(List<Node> next) {}

    private static final Numbers EXTREMES = new Numbers(
            true,
            Byte.MIN_VALUE,
            Short.MIN_VALUE,
            Character.MAX_VALUE,
            Integer.MIN_VALUE,
            Long.MIN_VALUE,
            Float.NaN,
            -0.0,
            null);

    @Test
    void everyKindOfComponentComesBack() throws IOException {
        for (Everything value :
                List.of(everything(3000), new Everything(null, null, null, null, null, null, null, null, null, null))) {
            Codec<Everything> codec = Codec.of(Everything.class);
            assertThat(decode(codec, encode(codec, value)))
                    .usingRecursiveComparison()
                    .withEqualsForType(Numbers::equals, Numbers.class)
                    .isEqualTo(value);
        }
    }

    @Test
    void smallRecordsTakeFewBytes() throws IOException {
        assertThat(encode(Codec.of(new GenericType<List<Point>>() {}), Collections.nCopies(1000, new Point(5, -5))))
                .hasSize(4 + 2 + 3000);
    }

    @Test
    void aTypeThatLeavesItsContentOpenIsRefusedWithThePath() {
        assertThatThrownBy(() -> Codec.of(Loose.class))
                .hasMessageContaining("Loose.things: java.lang.Object is no record");
        assertThatThrownBy(() -> Codec.of(Leaf.class)).hasMessageContaining("T needs a type argument");
    }

    @Test
    void bytesOfAnotherTypeOrThatBreakTheConstructorsCheckAreRefused() throws IOException {
        Codec<Age> ages = Codec.of(Age.class);
        byte[] point = encode(Codec.of(Point.class), new Point(1, 2));
        assertThatThrownBy(() -> decode(ages, point)).hasMessageContaining("holds no");
        byte[] negative = encode(ages, new Age(0));
        negative[4] = 1;
        assertThatThrownBy(() -> decode(ages, negative)).hasRootCauseMessage("negative");
    }

    @Test
    void nullComesBack() throws IOException {
        for (Codec<?> codec : List.of(Codec.of(Point.class), Codec.of(int[].class), Codec.of(String.class))) {
            assertThat(decode(codec, encode(codec, null))).isNull();
        }
    }

    @Test
    void aComparatorIsRefusedByName() throws IOException {
        Codec<Map<String, Set<Integer>>> codec = Codec.of(new GenericType<>() {});
        Set<Integer> descending = new TreeSet<>(Comparator.reverseOrder());
        assertThatThrownBy(() -> encode(codec, Map.of("a", descending)))
                .hasMessageContaining("java.util.TreeSet has a comparator");
        assertThatThrownBy(() -> encode(codec, Map.of("a", Collections.unmodifiableSet(descending))))
                .hasMessageContaining("has a comparator");
        assertThatThrownBy(() -> encode(codec, new TreeMap<>(String.CASE_INSENSITIVE_ORDER)))
                .hasMessageContaining("java.util.TreeMap has a comparator");
        Map<String, Set<Integer>> natural = new TreeMap<>(Map.of("a", new TreeSet<>(Set.of(100, -1, 17))));
        assertThat(decode(codec, encode(codec, natural)).get("a")).containsExactly(-1, 17, 100);
    }

    @Test
    void keysThatWouldMergeAreRefused() throws IOException {
        Codec<Map<Point, String>> codec = Codec.of(new GenericType<>() {});
        Map<Point, String> twins = new IdentityHashMap<>();
        twins.put(new Point(1, 1), "a");
        twins.put(new Point(1, 1), "b");
        byte[] bytes = encode(codec, twins);
        assertThatThrownBy(() -> decode(codec, bytes)).hasMessageContaining("2 items has only 1");
    }

    @Test
    void serialisationReadsAndWritesPlainStreams() throws Exception {
        byte[] ours = encode(Codec.serialization(LocalDate.class), LocalDate.EPOCH);
        assertThat(new ObjectInputStream(new ByteArrayInputStream(ours)).readObject())
                .isEqualTo(LocalDate.EPOCH);
        ByteArrayOutputStream plain = new ByteArrayOutputStream();
        new ObjectOutputStream(plain).writeObject(LocalDate.EPOCH);
        assertThat(decode(Codec.serialization(LocalDate.class), plain.toByteArray()))
                .isEqualTo(LocalDate.EPOCH);
    }

    @Test
    void aCycleIsRefused() {
        Node node = new Node(new ArrayList<>());
        node.next.add(node);
        assertThatThrownBy(() -> encode(Codec.of(Node.class), node)).hasMessageContaining("cycle");
    }

    @Test
    void damagedBytesGiveTheAskedTypeOrAnIoException() throws IOException {
        Codec<Everything> codec = Codec.of(Everything.class);
        byte[] whole = encode(codec, everything(2));
        Random random = new Random(1);
        int refusals = 0;
        for (int trial = 0; trial < 20_000; trial++) {
            byte[] bytes = whole.clone();
            int at = 4 + random.nextInt(bytes.length - 8);
            Arrays.fill(bytes, at, at + 1 + random.nextInt(4), (byte) random.nextInt());
            try {
                assertThat(decode(codec, bytes)).isInstanceOf(Everything.class);
            } catch (IOException refusal) {
                refusals++;
            }
        }
        assertThat(refusals).isBetween(1, 19_999);
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    private record Values(
            Instant instant,
            Duration duration,
            LocalDate date,
            LocalTime time,
            LocalDateTime dateTime,
            OffsetTime offsetTime,
            OffsetDateTime offsetDateTime,
            ZonedDateTime zoned,
            ZoneId zone,
            ZoneOffset offset,
            Period period,
            Year year,
            YearMonth month,
            MonthDay day,
            DayOfWeek weekday,
            UUID id,
            BigInteger integer,
            BigDecimal decimal,
            Map.Entry<String, Long> entry,
            NavigableMap<String, SortedSet<Integer>> sorted) {}

    @Test
    void theJdksValuesComeBackEqual() throws IOException {
        ZonedDateTime ambiguous = ZonedDateTime.of(2024, 10, 27, 2, 30, 0, 1, ZoneId.of("Europe/Oslo"))
                .withLaterOffsetAtOverlap();
        Values values = new Values(
                Instant.MAX,
                Duration.ofNanos(-1),
                LocalDate.MIN,
                LocalTime.MAX,
                LocalDateTime.MAX,
                OffsetTime.MIN,
                OffsetDateTime.MIN,
                ambiguous,
                ZoneOffset.UTC,
                ZoneOffset.MIN,
                Period.of(-1, 14, 40),
                Year.of(-5),
                YearMonth.of(12_345, 2),
                MonthDay.of(2, 29),
                DayOfWeek.SUNDAY,
                new UUID(-1, 2),
                BigInteger.TEN.pow(20_000).negate(),
                new BigDecimal("-1.500E+30"),
                Map.entry("a", 1L),
                new TreeMap<>(Map.of("b", new TreeSet<>(Set.of(3, -3)), "a", new TreeSet<>())));
        Codec<Values> codec = Codec.of(Values.class);
        byte[] bytes = encode(codec, values);
        assertThat(decode(codec, bytes)).isEqualTo(values);
        assertThat(decode(codec, bytes).sorted.lastEntry().getValue().first()).isEqualTo(-3);
        bytes[Integer.BYTES + 9] = Byte.MAX_VALUE;
        assertThatThrownBy(() -> decode(codec, bytes)).isInstanceOf(IOException.class);
    }

    /** It has the members that Kotlin's compiler gives a data class. */
    @kotlin.Metadata
    static class DataClass {
        private final List<String> names;

        DataClass(List<String> names) {
            this.names = names;
        }

        final List<String> component1() {
            return names;
        }
    }

    @kotlin.Metadata
    static final class WithState {
        private final int id;
        int mutable;

        WithState(int id) {
            this.id = id;
        }

        int component1() {
            return id;
        }
    }

    @Test
    void aDataClassIsTakenUnlessItsConstructorWouldLoseSomething() throws IOException {
        Codec<DataClass> codec = Codec.of(DataClass.class);
        assertThat(decode(codec, encode(codec, new DataClass(List.of("a")))).component1())
                .containsExactly("a");
        assertThatThrownBy(() -> Codec.of(WithState.class))
                .hasMessageContaining("mutable properties in its constructor");
    }

    private record Link(Map<URI, List<URI>> targets, int weight) {}

    @Test
    void aTypeInsideARecordMayHaveItsOwnCodec() throws IOException {
        assertThatThrownBy(() -> Codec.of(Link.class))
                .hasMessageContaining("Link.targets: java.net.URI")
                .hasMessageContaining("Codec.forType");
        Codec.ForType<URI> uris = Codec.forType(URI.class, Codec.serialization(URI.class));
        Link link = new Link(Map.of(URI.create("a"), Arrays.asList(null, URI.create("b"))), 7);
        assertThat(decode(Codec.of(Link.class, uris), encode(Codec.of(Link.class, uris), link)))
                .isEqualTo(link);
        assertThatThrownBy(() -> Codec.of(Link.class, uris, uris)).hasMessageContaining("two codecs");
    }

    private static Everything everything(int length) {
        return new Everything(
                EXTREMES,
                "é日\ud800".repeat(length),
                Colour.GREEN,
                new double[][] {new Random(1).doubles(length).toArray(), null, {}},
                new boolean[] {true, false},
                Arrays.asList(EXTREMES, null),
                Map.of("a", Set.of(1), "b", Set.of()),
                Optional.of("x"),
                new Fork<>(new Leaf<>("l"), new Fork<>(null, new Leaf<>("r"))),
                new List[] {List.of("s")});
    }

    private static <T> byte[] encode(Codec<T> codec, T value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        codec.encode(value, bytes);
        return bytes.toByteArray();
    }

    private static <T> T decode(Codec<T> codec, byte[] bytes) throws IOException {
        return codec.decode(new ByteArrayInputStream(bytes));
    }
}
