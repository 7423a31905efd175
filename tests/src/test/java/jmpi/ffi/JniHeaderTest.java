package jmpi.ffi;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jmpi.tests.StaticAssertions;
import org.junit.jupiter.api.Test;

/** Lets the C compiler check the indices in JNI's function tables against the JDK's own header. */
class JniHeaderTest {
    @Test
    void theIndicesMatch() throws IllegalAccessException {
        List<String> claims = new ArrayList<>();
        for (var constant : JniArrays.class.getDeclaredFields()) {
            String name = constant.getName();
            if (Modifier.isStatic(constant.getModifiers()) && !name.startsWith("MAX_")) {
                constant.setAccessible(true);
                claims.add(expressionFor(name) + " == " + constant.get(null));
            }
        }
        Path include = Path.of(System.getProperty("java.home"), "include");
        assertThat(claims).hasSizeGreaterThan(10);
        StaticAssertions.compile(List.of(include, include.resolve("linux")), "jni.h", claims)
                .assertSuccess();
    }

    private static String expressionFor(String constant) {
        String member = Stream.of(constant.split("_"))
                .map(word -> word.equals("ID")
                        ? word
                        : word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
                .collect(Collectors.joining());
        return switch (constant) {
            case "JNI_VERSION_21" -> constant;
            case "JNI_LOCAL_REF_TYPE" -> "JNILocalRefType";
            case "GET_ENV" -> "offsetof(struct JNIInvokeInterface_, GetEnv) / 8";
            default -> "offsetof(struct JNINativeInterface_, " + member + ") / 8";
        };
    }
}
