package jmpi.internal.services.records;

import java.io.IOException;
import java.lang.invoke.MethodType;
import java.util.Optional;
import java.util.stream.Stream;

/** Primitives, their boxes, and strings. */
enum ScalarFormat implements Format {
    BOOLEAN(Boolean.class),
    BYTE(Byte.class),
    SHORT(Short.class),
    CHAR(Character.class),
    INT(Integer.class),
    LONG(Long.class),
    FLOAT(Float.class),
    DOUBLE(Double.class),
    STRING(String.class);

    private final Class<?> type;

    ScalarFormat(Class<?> type) {
        this.type = type;
    }

    static Optional<ScalarFormat> of(Class<?> type) {
        Class<?> boxed = MethodType.methodType(type).wrap().returnType();
        return Stream.of(values()).filter(format -> format.type == boxed).findFirst();
    }

    @Override
    public void write(Object value, Output out) throws IOException {
        switch (this) {
            case BOOLEAN -> out.unsigned((Boolean) value ? 1 : 0);
            case BYTE -> out.signed((Byte) value);
            case SHORT -> out.signed((Short) value);
            case CHAR -> out.unsigned((Character) value);
            case INT -> out.signed((Integer) value);
            case LONG -> out.signed((Long) value);
            case FLOAT -> out.float32((Float) value);
            case DOUBLE -> out.float64((Double) value);
            case STRING -> out.text((String) value);
        }
    }

    @Override
    public Object read(Input in) throws IOException {
        return switch (this) {
            case BOOLEAN -> in.below(2) == 1;
            case BYTE -> (byte) in.signed();
            case SHORT -> (short) in.signed();
            case CHAR -> (char) in.unsigned();
            case INT -> (int) in.signed();
            case LONG -> in.signed();
            case FLOAT -> in.float32();
            case DOUBLE -> in.float64();
            case STRING -> in.text();
        };
    }
}
