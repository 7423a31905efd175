package jmpi.launcher;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.function.Predicate;
import jmpi.internal.pmi.Launcher;
import jmpi.internal.settings.Settings;

/** A checked command line: what runs, and where. */
record JobPlan(RunOptions options, JobSpec job, Mapping mapping) {
    /** Returns nothing if the line asked only for the help or the version. */
    static Optional<JobPlan> of(String[] args, Terminal terminal) throws IOException {
        checkDecoded(args);
        RunOptions options = new RunOptions();
        List<CommandWords> line = CommandWords.sort(args, options);
        CommandWords first = line.getFirst();
        if (!options.parse(first.launcher())) {
            return Optional.empty();
        }
        Carrier carrier = options.carrier();
        Optional<HostList> given = options.hosts();
        Optional<HostList> common = given.isPresent() ? given : Scheduler.allocation(System.getenv());
        Mapping mapping = new Mapping(options.mapsByNode());
        List<Section> sections = new ArrayList<>();
        StringJoiner counts = new StringJoiner(",");
        Section inherited = new Section(
                first, options.variables(), Path.of("").toAbsolutePath().toString(), false);
        for (CommandWords words : line) {
            SectionOptions own = sections.isEmpty() ? options : laterOptions(words, options);
            Optional<HostList> hosts = sections.isEmpty() ? common : own.hosts().or(() -> common);
            OptionalInt perHost = own.ranksPerHost().isPresent() ? own.ranksPerHost() : options.commonRanksPerHost();
            if (own.ranks().isEmpty() && hosts.isEmpty() && perHost.isEmpty() && options.isMpj()) {
                perHost = OptionalInt.of(Runtime.getRuntime().availableProcessors());
            }
            if (own.ranks().isEmpty() && hosts.isEmpty() && perHost.isEmpty()) {
                throw new BadInputException("say how many ranks to start, as in -np 4, before the program");
            }
            int firstRank = mapping.size();
            mapping.add(sections.size(), slotsOf(hosts, perHost, carrier), own.ranks());
            options.ranksByNode().ifPresent(byNode -> mapping.renumber(firstRank, byNode));
            counts.add(Integer.toString(mapping.size() - firstRank));
            Section section = own.toSection(words, sections.isEmpty() ? inherited : sections.getFirst());
            // Checked here so that a bad setting is reported once, not by every rank.
            var _ = new Settings(section.environment(), words.jvm().systemProperties());
            sections.add(section);
        }
        for (Section section : sections) {
            section.variables().put(Launcher.PROGRAMS_VARIABLE, counts.toString());
            if (section.isMpj()) {
                section.variables().put(Settings.MPJ_VARIABLE, options.bufferedBytes());
            }
        }
        if (options.displaysMap()) {
            mapping.hosts().forEach(host -> terminal.report(mapping.describe(host)));
        }
        if (options.idleFlags().orElse(null) instanceof String flags) {
            terminal.report("note: " + flags);
        }
        JobSpec job = new JobSpec(
                mapping.size(),
                sections,
                options.binding(),
                options.reportsBindings(),
                carrier,
                options.grace(),
                options.stallTimeout(),
                List.of(terminal.out.isTty(), terminal.err.isTty()));
        return Optional.of(new JobPlan(options, job, mapping));
    }

    /** The JVM turns bytes that its locale cannot decode into U+FFFD, which no rank should get in their place. */
    private static void checkDecoded(String[] args) throws IOException {
        for (int i = 0; i < args.length; i++) {
            if (args[i].indexOf('\uFFFD') >= 0
                    && !Files.readString(Path.of("/proc/self/cmdline"), ISO_8859_1)
                            .contains("\u00EF\u00BF\u00BD")) {
                throw new BadInputException("argument " + (i + 1) + " is not text in this locale's encoding, "
                        + System.getProperty("native.encoding")
                        + ", and so would reach the ranks changed; use a locale that fits it, such as LC_ALL=C.UTF-8");
            }
        }
    }

    private static SectionOptions laterOptions(CommandWords words, RunOptions all) {
        SectionOptions own = new SectionOptions();
        for (String word : words.launcher()) {
            if (all.knows(word) && !own.isOwn(word)) {
                throw new BadInputException(word + " is for the whole job; write it before the first program");
            }
        }
        var _ = own.parse(words.launcher());
        return own;
    }

    private static List<HostList.Entry> slotsOf(Optional<HostList> hosts, OptionalInt perHost, Carrier carrier)
            throws IOException {
        if (hosts.isEmpty()) {
            return List.of(new HostList.Entry(Host.LOCAL, perHost.orElse(1), HostList.UNLIMITED));
        }
        Predicate<String> isThisMachine = Host.namesThisMachine();
        HostList merged = new HostList();
        for (HostList.Entry entry : hosts.get().entries()) {
            // Slurm starts this host's ranks too, so that it confines them and accounts for them.
            boolean isLocal = entry.name().equalsIgnoreCase(Host.LOCAL)
                    || (!carrier.isSrun() && isThisMachine.test(entry.name()));
            merged.add(isLocal ? Host.LOCAL : entry.name(), perHost.orElse(entry.slots()), entry.maxSlots());
        }
        return merged.entries();
    }
}
