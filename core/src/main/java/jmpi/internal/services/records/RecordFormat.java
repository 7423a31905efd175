package jmpi.internal.services.records;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.List;

/**
 * A record's components in order. Reading goes through its canonical constructor, and so through its checks. Each
 * direction is one method handle, so that no primitive is boxed.
 */
final class RecordFormat implements Format {
    private static final MethodType WRITER = MethodType.methodType(void.class, Object.class, Output.class);
    private static final MethodType READER = MethodType.methodType(Object.class, Input.class);
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

    private MethodHandle writer = MethodHandles.empty(WRITER);
    private MethodHandle reader = MethodHandles.empty(READER);

    /** Gives it its components' formats. They come later, since a record may hold its own type. */
    void define(RecordShape shape, List<Format> formats) throws ReflectiveOperationException {
        MethodHandle[] readers = new MethodHandle[formats.size()];
        for (int i = readers.length - 1; i >= 0; i--) {
            Method accessor = shape.accessors().get(i);
            Class<?> declared = accessor.getReturnType();
            MethodHandle write =
                    MethodHandles.filterArguments(writerOf(declared, formats.get(i)), 0, LOOKUP.unreflect(accessor));
            writer = MethodHandles.foldArguments(writer, write.asType(WRITER));
            readers[i] = readerOf(declared, formats.get(i));
        }
        // Filters run from left to right.
        MethodHandle read = MethodHandles.filterArguments(
                LOOKUP.unreflectConstructor(shape.constructor()).asFixedArity(), 0, readers);
        reader = MethodHandles.permuteArguments(
                read.asType(read.type().changeReturnType(Object.class)), READER, new int[readers.length]);
    }

    @Override
    public void write(Object record, Output out) throws IOException {
        try {
            writer.invokeExact(record, out);
        } catch (Throwable e) {
            throw failure(e);
        }
    }

    @Override
    public Object read(Input in) throws IOException {
        try {
            return reader.invokeExact(in);
        } catch (Throwable e) {
            throw failure(e);
        }
    }

    private static MethodHandle writerOf(Class<?> type, Format format) throws ReflectiveOperationException {
        MethodType wanted = WRITER.changeParameterType(0, type);
        if (!type.isPrimitive()) {
            return LOOKUP.findStatic(Format.Reference.class, "write", WRITER.insertParameterTypes(0, Format.class))
                    .bindTo(format)
                    .asType(wanted);
        }
        MethodHandle put =
                LOOKUP.findVirtual(Output.class, methodFor(type), MethodType.methodType(void.class, carrierOf(type)));
        return MethodHandles.permuteArguments(
                MethodHandles.explicitCastArguments(put, put.type().changeParameterType(1, type)), wanted, 1, 0);
    }

    private static MethodHandle readerOf(Class<?> type, Format format) throws ReflectiveOperationException {
        MethodHandle get = type.isPrimitive()
                ? LOOKUP.findVirtual(Input.class, methodFor(type), MethodType.methodType(carrierOf(type)))
                : LOOKUP.findStatic(Format.Reference.class, "read", READER.insertParameterTypes(0, Format.class))
                        .bindTo(format);
        return MethodHandles.explicitCastArguments(get, READER.changeReturnType(type));
    }

    /** Names the method of {@link Input} and {@link Output} for a primitive. */
    private static String methodFor(Class<?> primitive) {
        return switch (primitive.getName()) {
            case "float" -> "float32";
            case "double" -> "float64";
            case "boolean", "char" -> "unsigned";
            default -> "signed";
        };
    }

    private static Class<?> carrierOf(Class<?> primitive) {
        return primitive == float.class || primitive == double.class ? primitive : long.class;
    }

    private static IOException failure(Throwable cause) {
        if (cause instanceof Error error) {
            throw error;
        }
        return cause instanceof IOException known ? known : new IOException(cause);
    }
}
