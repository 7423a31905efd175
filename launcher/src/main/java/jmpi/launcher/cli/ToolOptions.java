package jmpi.launcher.cli;

import java.util.List;
import jmpi.internal.startup.settings.Spelling;
import jmpi.launcher.util.BadInputException;
import jmpi.launcher.util.Installation;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The options that every command has, and the way that all of them parse. */
public abstract class ToolOptions {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            order = 100,
            description = "Print this help.")
    private boolean wantsHelp;

    @Option(
            names = {"-V", "-version", "--version"},
            versionHelp = true,
            order = 101,
            description = "Print jmpi's version.")
    private boolean wantsVersion;

    private @Nullable CommandLine parser;

    protected ToolOptions() {}

    /** Whether a word, with or without {@code =VALUE}, is one of the options. */
    final boolean hasOption(String word) {
        return parser().getCommandSpec().optionsMap().containsKey(word.split("=", 2)[0]);
    }

    /** Whether a word is one of the options other than the help and the version. */
    final boolean hasSpecificOption(String word) {
        OptionSpec option = parser().getCommandSpec().optionsMap().get(word.split("=", 2)[0]);
        return option != null && !option.usageHelp() && !option.versionHelp();
    }

    /** Returns how many of the next words are this option's values. */
    final int arityOf(String word) {
        OptionSpec option = parser().getCommandSpec().optionsMap().get(word);
        return option == null ? 0 : option.arity().min();
    }

    /** Fills in the options. Returns false if they asked for the help or the version, which is then printed. */
    protected final boolean parse(List<String> arguments) {
        CommandLine parser = parser();
        try {
            parser.parseArgs(arguments.toArray(new String[0]));
        } catch (UnmatchedArgumentException e) {
            String word = e.getUnmatched().getFirst();
            String nearest =
                    Spelling.nearest(word, parser.getCommandSpec().optionsMap().keySet());
            throw new BadInputException(
                    "unknown option '" + word + "'; did you mean '" + nearest + "'? --help lists the options");
        } catch (ParameterException e) {
            throw new BadInputException(String.valueOf(e.getMessage()));
        }
        if (wantsHelp) {
            parser.usage(System.out);
        } else if (wantsVersion) {
            System.out.println(parser.getCommandName() + " " + Installation.version());
        }
        return !wantsHelp && !wantsVersion;
    }

    private CommandLine parser() {
        if (parser == null) {
            parser = new CommandLine(this)
                    .setExpandAtFiles(false)
                    .setPosixClusteredShortOptionsAllowed(false)
                    .setOverwrittenOptionsAllowed(true);
        }
        return parser;
    }
}
