package jmpi.launcher.program;

import java.util.List;
import java.util.Optional;

/** What every rank runs. */
public sealed interface Program permits Executable, JavaProgram {
    /** Returns the command, with some arguments before the user's. */
    List<String> command(List<String> leadingArguments);

    /** A command that fails as the ranks would if the program cannot start, and otherwise does nothing. */
    Optional<List<String>> dryRun();
}
