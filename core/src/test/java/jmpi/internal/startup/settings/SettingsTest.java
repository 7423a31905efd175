package jmpi.internal.startup.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.stream.Stream;
import jmpi.MpiException;
import jmpi.MpiException.Reason;
import jmpi.internal.coll.Collective;
import jmpi.internal.coll.select.SelectionTable;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SettingsTest {
    @Test
    void blankValuesAndOtherVariablesLeaveTheDefaults() {
        Settings settings = new Settings(Map.of("JMPI_MAX_SHARED", " ", "PATH", "/bin"), new Properties());
        assertThat(settings.transport()).isEqualTo("auto");
        assertThat(settings.maxSharedBytes()).isEmpty();
        assertThat(settings.algorithms()).isEmpty();
        assertThat(settings.given(Setting.MAX_SHARED)).isEmpty();
    }

    @Test
    void aPropertyWinsOverTheEnvironment() {
        Properties properties = new Properties();
        properties.setProperty("jmpi.max.shared", "2m");
        assertThat(new Settings(Map.of("JMPI_MAX_SHARED", "1g"), properties).maxSharedBytes())
                .hasValue(2 << 20);
    }

    @ParameterizedTest
    @CsvSource({
        "1048576,1048576",
        "1048577b,1048577",
        "2048k,2097152",
        "64MiB,67108864",
        "64 MB,67108864",
        "1.5g,1610612736",
        "16T,17592186044416"
    })
    void sizesTakeTheUsualForms(String text, long bytes) {
        assertThat(read("JMPI_MAX_SHARED", text).maxSharedBytes()).hasValue(bytes);
    }

    @Test
    void algorithmsTakeAListInAnyCaseAndSpacing() {
        assertThat(read("JMPI_ALGORITHMS", "Allreduce = Doubling , bcast=binomial,")
                        .algorithms())
                .isEqualTo(Map.of(
                        Collective.ALLREDUCE,
                        SelectionTable.algorithmsOf(Collective.ALLREDUCE).get("doubling"),
                        Collective.BCAST,
                        SelectionTable.algorithmsOf(Collective.BCAST).get("binomial")));
    }

    @ParameterizedTest
    @EnumSource
    void everyAlgorithmCanBeNamed(Collective collective) {
        assertThat(SelectionTable.algorithmsOf(collective))
                .isNotEmpty()
                .allSatisfy((name, algorithm) -> assertThat(read("JMPI_ALGORITHMS", collective.label() + "=" + name)
                                .algorithms())
                        .isEqualTo(Map.of(collective, algorithm)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            JMPI_MAX_SHARD  | 1g                 | did you mean 'JMPI_MAX_SHARED'?
            JMPI_TRANSPORT  | smh                | did you mean 'shm'?
            JMPI_MAX_SHARED | lots               | not a size
            JMPI_MAX_SHARED | -1g                | not a size
            JMPI_MAX_SHARED | 1023k              | must be from 1m to 16t
            JMPI_MAX_SHARED | 99999999999999999t | must be from 1m to 16t
            JMPI_RCACHE_MAX_ENTRIES | -1 | write a whole number
            JMPI_STATS | maybe | write 0 or 1
            JMPI_PRETEND_HOSTS | a,,b | write names
            JMPI_ALGORITHMS | ring               | write collective=algorithm
            JMPI_ALGORITHMS | alreduce=doubling  | did you mean 'allreduce'?
            JMPI_ALGORITHMS | bcast=binomal      | did you mean 'binomial'?
            """)
    void aMistakeIsQuotedAndExplained(String name, String value, String advice) {
        assertThatExceptionOfType(MpiException.class)
                .isThrownBy(() -> read(name, value))
                .withMessageStartingWith(name + "=" + value + ": ")
                .withMessageContaining(advice)
                .extracting(MpiException::reason)
                .isEqualTo(Reason.SETTING);
    }

    @Test
    void aMistypedPropertyIsAnsweredWithAProperty() {
        Properties properties = new Properties();
        properties.setProperty("jmpi.maxShared", "1g");
        assertThatThrownBy(() -> new Settings(Map.of(), properties))
                .hasMessageContaining("did you mean 'jmpi.max.shared'?");
    }

    @Property(seed = "1", tries = 200)
    void oneSlipStillFindsTheSetting(@ForAll Setting setting, @ForAll Random random) {
        StringBuilder word = new StringBuilder(setting.variable());
        int at = random.nextInt(word.length());
        word.replace(at, at + random.nextInt(2), "X".repeat(random.nextInt(2)));
        assertThat(Spelling.nearest(
                        word.toString(),
                        Stream.of(Setting.values()).map(Setting::variable).toList()))
                .isEqualTo(setting.variable());
    }

    private static Settings read(String name, String value) {
        return new Settings(Map.of(name, value), new Properties());
    }
}
