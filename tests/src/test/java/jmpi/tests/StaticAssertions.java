package jmpi.tests;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** Has the C compiler check claims about a library's header. */
public final class StaticAssertions {
    private StaticAssertions() {}

    public static JobResult compile(Path folder, String header, List<String> claims) {
        return compile(List.of(folder), header, claims);
    }

    public static JobResult compile(List<Path> folders, String header, List<String> claims) {
        String source = claims.stream()
                .map(claim -> "_Static_assert(%s, \"%s\");\n".formatted(claim, claim))
                .collect(Collectors.joining("", "#include <stddef.h>\n#include <" + header + ">\n", ""));
        return Job.command(Needs.program("gcc"), "-fsyntax-only", "-xc", "-")
                .env("CPATH", folders.stream().map(Path::toString).collect(Collectors.joining(":")))
                .stdin(source)
                .run();
    }
}
