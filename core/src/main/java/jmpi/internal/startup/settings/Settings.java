package jmpi.internal.startup.settings;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Properties;
import jmpi.MpiException;
import jmpi.internal.coll.Algorithm;
import jmpi.internal.coll.Collective;
import jmpi.internal.coll.select.TunedChoice;
import org.jspecify.annotations.Nullable;

/** The checked values of all settings. A system property wins over the environment. */
public final class Settings {
    /** Set by {@code jmpirun --mpj}, to the length in bytes up to which a send is buffered. */
    public static final String MPJ_VARIABLE = "JMPIRUN_MPJ";

    public static final long MIN_SHARED_BYTES = 1 << 20;
    private static final long MAX_SHARED_BYTES = 1L << 44;
    private static final List<String> TRANSPORTS = List.of("auto", "shm", "tcp", "ucx", "mpi");
    private static final int PREFIX_CHARS = "JMPI_".length();
    private static final int MAX_CACHE_ENTRIES = 1 << 24;
    private static final int MIN_LINK_SECONDS = 2;
    private static final int MAX_JOIN_SECONDS = 1_000_000;

    private final Map<Setting, String> given = new HashMap<>();
    private String transport = "auto";
    private Map<Collective, Algorithm> algorithms = Map.of();
    private OptionalLong maxSharedBytes = OptionalLong.empty();
    private OptionalLong maxPinnedBytes = OptionalLong.empty();
    private int maxCacheEntries = Integer.parseInt(Setting.RCACHE_MAX_ENTRIES.defaultText);
    private Duration linkTimeout = Duration.ofSeconds(Integer.parseInt(Setting.LINK_TIMEOUT.defaultText));
    private Duration joinTimeout = Duration.ofSeconds(Integer.parseInt(Setting.JOIN_TIMEOUT.defaultText));
    private Optional<Path> nameDirectory = Optional.empty();
    private Optional<Path> profileFolder = Optional.empty();
    private Optional<Path> ucxHome = Optional.empty();
    private Optional<String> mpiLibrary = Optional.empty();
    private Optional<Path> tuningFile = Optional.empty();
    private @Nullable TuningTable tuning;
    private boolean printsStatistics;
    private boolean checksCollectives;
    private boolean requiresLauncher;
    private final boolean isMpj;
    private boolean hasProgressThread;
    private List<String> interfaces = List.of();
    private List<String> pretendHosts = List.of();

    /** Reads the settings, and throws {@link MpiException} for a misspelt name or a bad value. */
    public Settings(Map<String, String> environment, Properties properties) {
        isMpj = environment.containsKey(MPJ_VARIABLE);
        for (Map.Entry<String, String> variable : environment.entrySet()) {
            if (variable.getKey().startsWith("JMPI_")) {
                set(variable.getKey(), variable.getValue());
            }
        }
        for (String name : properties.stringPropertyNames()) {
            if (name.startsWith("jmpi.")) {
                set(name, properties.getProperty(name, ""));
            }
        }
    }

    /** Returns the text that the user gave for a setting, if any. */
    public Optional<String> given(Setting setting) {
        return Optional.ofNullable(given.get(setting));
    }

    public String transport() {
        return transport;
    }

    public OptionalLong maxSharedBytes() {
        return maxSharedBytes;
    }

    public Map<Collective, Algorithm> algorithms() {
        return algorithms;
    }

    /** Reads the tuning table the first time, which only ranks do. A bad one throws {@link MpiException}. */
    public List<TunedChoice> tunedChoices() {
        if (tuning == null && tuningFile.isPresent()) {
            try {
                tuning = TuningTable.parse(TuningTable.read(tuningFile.get()));
            } catch (IllegalArgumentException e) {
                throw refusal(Setting.TUNING.variable(), tuningFile.get().toString(), e);
            }
        }
        return tuning == null ? List.of() : tuning.choices();
    }

    public OptionalLong maxPinnedBytes() {
        return maxPinnedBytes;
    }

    public int maxCacheEntries() {
        return maxCacheEntries;
    }

    public Duration linkTimeout() {
        return linkTimeout;
    }

    public Duration joinTimeout() {
        return joinTimeout;
    }

    public Optional<Path> profileFolder() {
        return profileFolder;
    }

    public Optional<Path> ucxHome() {
        return ucxHome;
    }

    public Optional<String> mpiLibrary() {
        return mpiLibrary;
    }

    public boolean printsStatistics() {
        return printsStatistics;
    }

    public boolean hasProgressThread() {
        return hasProgressThread;
    }

    public boolean requiresLauncher() {
        return requiresLauncher;
    }

    public boolean isMpj() {
        return isMpj;
    }

    public boolean checksCollectives() {
        return checksCollectives;
    }

    public List<String> interfaces() {
        return interfaces;
    }

    public List<String> pretendHosts() {
        return pretendHosts;
    }

    /** Describes the settings that must be the same on all ranks. */
    public String describeCommon() {
        return Setting.TRANSPORT.variable() + "=" + transport + " " + Setting.CHECK.variable() + "="
                + (checksCollectives ? 1 : 0) + " " + Setting.ALGORITHMS.variable() + "="
                + given.getOrDefault(Setting.ALGORITHMS, "") + " " + Setting.TUNING.variable() + "="
                + (tunedChoices().isEmpty()
                        ? ""
                        : "(the table with checksum " + requireNonNull(tuning).checksum() + ")")
                + (profileFolder.isPresent() ? " " + Setting.PROFILE.variable() + "=(a folder)" : "");
    }

    public Path nameDirectory() {
        return nameDirectory.orElse(Path.of(System.getProperty("user.home"), ".cache", "jmpi", "names"));
    }

    private void set(String name, String text) {
        try {
            Setting setting = named(name);
            if (setting == null) {
                return;
            }
            String value = switch (setting) {
                case UCX_HOME, MPI_LIBRARY, TUNING, NAME_DIR, PROFILE -> text;
                case INTERFACE -> text.strip();
                default -> text.strip().toLowerCase(Locale.ROOT);
            };
            if (value.isEmpty()) {
                return;
            }
            given.put(setting, value);
            switch (setting) {
                case TRANSPORT -> transport = Spelling.oneOf("transport", value, TRANSPORTS);
                case MAX_SHARED ->
                    maxSharedBytes = OptionalLong.of(ByteSize.parse(value, MIN_SHARED_BYTES, MAX_SHARED_BYTES));
                case MAX_PINNED -> maxPinnedBytes = OptionalLong.of(ByteSize.parse(value, 0, MAX_SHARED_BYTES));
                case RCACHE_MAX_ENTRIES -> maxCacheEntries = parseNumber(value, MAX_CACHE_ENTRIES);
                case JOIN_TIMEOUT -> joinTimeout = Duration.ofSeconds(parseNumber(value, MAX_JOIN_SECONDS));
                case LINK_TIMEOUT -> linkTimeout = parseLinkTimeout(value);
                case NAME_DIR -> nameDirectory = Optional.of(Path.of(value));
                case PROFILE -> profileFolder = Optional.of(Path.of(value));
                case UCX_HOME -> ucxHome = Optional.of(Path.of(value));
                case MPI_LIBRARY -> mpiLibrary = Optional.of(value);
                case INTERFACE -> interfaces = parseNames(value);
                case PROGRESS_THREAD -> hasProgressThread = parseSwitch(value);
                case CHECK -> checksCollectives = parseSwitch(value);
                case REQUIRE_LAUNCHER -> requiresLauncher = parseSwitch(value);
                case STATS -> printsStatistics = parseSwitch(value);
                case PRETEND_HOSTS -> pretendHosts = parseNames(value);
                case ALGORITHMS -> algorithms = AlgorithmNames.parse(value);
                case TUNING -> tuningFile = Optional.of(Path.of(value));
            }
        } catch (IllegalArgumentException e) {
            throw refusal(name, text, e);
        }
    }

    private static MpiException refusal(String name, String text, IllegalArgumentException cause) {
        return new MpiException(MpiException.Reason.SETTING, name + "=" + text + ": " + cause.getMessage());
    }

    /**
     * Returns null for a name that is like no setting's, such as a site's {@code JMPI_HOME} or Kubernetes'
     * {@code JMPI_PORT}.
     */
    private static @Nullable Setting named(String name) {
        List<String> names = new ArrayList<>();
        for (Setting setting : Setting.values()) {
            names.add(name.startsWith("JMPI_") ? setting.variable() : setting.property());
        }
        if (names.stream()
                .noneMatch(known -> Spelling.isNear(name.substring(PREFIX_CHARS), known.substring(PREFIX_CHARS)))) {
            return null;
        }
        return Setting.values()[names.indexOf(Spelling.oneOf("setting", name, names))];
    }

    private static int parseNumber(String text, int max) {
        if (!text.matches("[0-9]{1,9}") || Integer.parseInt(text) > max) {
            throw new IllegalArgumentException("write a whole number from 0 to " + max);
        }
        return Integer.parseInt(text);
    }

    private static Duration parseLinkTimeout(String text) {
        int seconds = parseNumber(text, MAX_JOIN_SECONDS);
        if (seconds < MIN_LINK_SECONDS) {
            throw new IllegalArgumentException("the least is " + MIN_LINK_SECONDS);
        }
        return Duration.ofSeconds(seconds);
    }

    private static boolean parseSwitch(String text) {
        return switch (text) {
            case "1", "true", "yes", "on" -> true;
            case "0", "false", "no", "off" -> false;
            default -> throw new IllegalArgumentException("write 0 or 1");
        };
    }

    private static List<String> parseNames(String text) {
        List<String> names = List.of(text.split("\\s*,\\s*", -1));
        if (!names.stream().allMatch(name -> name.matches("\\S+"))) {
            throw new IllegalArgumentException("write names with commas between them, as in a,a,b");
        }
        return names;
    }
}
