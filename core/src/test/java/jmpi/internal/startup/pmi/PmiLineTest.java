package jmpi.internal.startup.pmi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PmiLineTest {
    @Test
    void writesFieldsInOrderOnOneLine() {
        assertThat(PmiLine.of("put", "key", "k", "value", 3).toBytes())
                .asString(UTF_8)
                .isEqualTo("cmd=put key=k value=3\n");
    }

    @Test
    void parsingSkipsWhatIsNoField() {
        assertThat(PmiLine.parse(" cmd=get_result  stray =x value=a=b empty= "))
                .isEqualTo(PmiLine.of("get_result", "value", "a=b", "empty", ""));
        assertThat(PmiLine.parse("").command()).isEmpty();
    }

    @Property(seed = "1", tries = 300)
    void anyTextSurvivesAsAValue(@ForAll String random) {
        String text = "a b=c+%\n" + random;
        String line = PmiLine.of("put", "value", PmiLine.escape(text)).toString();
        assertThat(line).doesNotContain("\n");
        assertThat(PmiLine.unescape(PmiLine.parse(line).get("value", ""))).isEqualTo(text);
    }
}
