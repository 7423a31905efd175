package jmpi.internal.settings;

import java.util.Locale;

/** A setting's name, form, default and help. The docs' table and {@code jmpi-info} are made from these. */
public enum Setting {
    TRANSPORT("auto or shm", "auto", "How ranks exchange messages; both values mean shared memory"),
    MAX_SHARED(
            "size",
            "half of the host's or cgroup's memory, divided among its ranks",
            "Most shared heap that a rank allocates, at least 1m; -Xmx does not cover it"),
    ALGORITHMS(
            "collective=algorithm,...",
            "chosen by message size and rank count",
            "Forces collective algorithms; it must be the same on all ranks");

    public final String form;
    public final String defaultText;
    public final String help;

    Setting(String form, String defaultText, String help) {
        this.form = form;
        this.defaultText = defaultText;
        this.help = help;
    }

    /** The environment variable, such as {@code JMPI_MAX_SHARED}. */
    public String variable() {
        return "JMPI_" + name();
    }

    /** The system property, such as {@code jmpi.max.shared}. */
    public String property() {
        return variable().toLowerCase(Locale.ROOT).replace('_', '.');
    }
}
