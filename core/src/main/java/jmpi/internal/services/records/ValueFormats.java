package jmpi.internal.services.records;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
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
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The JDK's value types: those of {@code java.time}, {@link UUID} and the big numbers. */
final class ValueFormats {
    private static final Format BYTES = ContainerFormats.OfNumbers.of(byte.class);
    private static final Map<Class<?>, Format> BY_CLASS = new HashMap<>();

    private interface Writer<T> {
        void write(T value, Output out) throws IOException;
    }

    private interface Reader<T> {
        T read(Input in) throws IOException;
    }

    private record Of<T>(Class<T> type, Writer<T> writer, Reader<T> reader) implements Format {
        @Override
        public void write(Object value, Output out) throws IOException {
            writer.write(type.cast(value), out);
        }

        @Override
        public T read(Input in) throws IOException {
            return reader.read(in);
        }
    }

    static {
        add(
                Instant.class,
                (time, out) -> two(time.getEpochSecond(), time.getNano(), out),
                in -> Instant.ofEpochSecond(in.signed(), in.signed()));
        add(
                Duration.class,
                (span, out) -> two(span.getSeconds(), span.getNano(), out),
                in -> Duration.ofSeconds(in.signed(), in.signed()));
        add(LocalDate.class, (date, out) -> out.signed(date.toEpochDay()), in -> LocalDate.ofEpochDay(in.signed()));
        add(LocalTime.class, (time, out) -> out.signed(time.toNanoOfDay()), in -> LocalTime.ofNanoOfDay(in.signed()));
        add(LocalDateTime.class, ValueFormats::write, ValueFormats::readDateTime);
        add(ZoneOffset.class, (offset, out) -> out.signed(offset.getTotalSeconds()), ValueFormats::readOffset);
        add(ZoneId.class, (zone, out) -> out.text(zone.getId()), in -> ZoneId.of(in.text()));
        add(
                OffsetTime.class,
                (time, out) ->
                        two(time.toLocalTime().toNanoOfDay(), time.getOffset().getTotalSeconds(), out),
                in -> OffsetTime.of(LocalTime.ofNanoOfDay(in.signed()), readOffset(in)));
        add(OffsetDateTime.class, ValueFormats::write, in -> OffsetDateTime.of(readDateTime(in), readOffset(in)));
        add(
                ZonedDateTime.class,
                (time, out) -> {
                    write(time.toOffsetDateTime(), out);
                    out.text(time.getZone().getId());
                },
                in -> ZonedDateTime.ofInstant(readDateTime(in), readOffset(in), ZoneId.of(in.text())));
        add(Year.class, (year, out) -> out.signed(year.getValue()), in -> Year.of((int) in.signed()));
        add(
                YearMonth.class,
                (month, out) -> two(month.getYear(), month.getMonthValue(), out),
                in -> YearMonth.of((int) in.signed(), (int) in.signed()));
        add(MonthDay.class, (day, out) -> out.text(day.toString()), in -> MonthDay.parse(in.text()));
        add(Period.class, (period, out) -> out.text(period.toString()), in -> Period.parse(in.text()));
        add(
                UUID.class,
                (id, out) -> out.room(2 * Long.BYTES)
                        .putLong(id.getMostSignificantBits())
                        .putLong(id.getLeastSignificantBits()),
                in -> new UUID(
                        in.atLeast(Long.BYTES).getLong(), in.atLeast(Long.BYTES).getLong()));
        add(
                BigInteger.class,
                (number, out) -> BYTES.write(number.toByteArray(), out),
                in -> new BigInteger((byte[]) BYTES.read(in)));
        add(
                BigDecimal.class,
                (number, out) -> {
                    BYTES.write(number.unscaledValue().toByteArray(), out);
                    out.signed(number.scale());
                },
                in -> new BigDecimal(new BigInteger((byte[]) BYTES.read(in)), (int) in.signed()));
    }

    private ValueFormats() {}

    static @Nullable Format of(Class<?> type) {
        return BY_CLASS.get(type);
    }

    private static <T> void add(Class<T> type, Writer<T> writer, Reader<T> reader) {
        BY_CLASS.put(type, new Of<>(type, writer, reader));
    }

    private static void two(long first, long second, Output out) throws IOException {
        out.signed(first);
        out.signed(second);
    }

    private static void write(LocalDateTime time, Output out) throws IOException {
        two(time.toLocalDate().toEpochDay(), time.toLocalTime().toNanoOfDay(), out);
    }

    private static void write(OffsetDateTime time, Output out) throws IOException {
        write(time.toLocalDateTime(), out);
        out.signed(time.getOffset().getTotalSeconds());
    }

    private static LocalDateTime readDateTime(Input in) throws IOException {
        return LocalDateTime.of(LocalDate.ofEpochDay(in.signed()), LocalTime.ofNanoOfDay(in.signed()));
    }

    private static ZoneOffset readOffset(Input in) throws IOException {
        return ZoneOffset.ofTotalSeconds((int) in.signed());
    }
}
