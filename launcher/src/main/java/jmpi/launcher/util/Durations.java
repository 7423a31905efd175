package jmpi.launcher.util;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses and formats durations as users write them. */
public final class Durations {
    private Durations() {}

    public static Duration parse(String option, String text) {
        Matcher time = Pattern.compile("(\\d{1,9}(?:\\.\\d+)?)([smh]?)").matcher(text);
        if (!time.matches() || Double.parseDouble(time.group(1)) == 0) {
            throw new BadInputException(option + " " + text + ": write a time above zero, like 90, 1.5s, 10m or 2h");
        }
        int unitSeconds = switch (time.group(2)) {
            case "h" -> 3600;
            case "m" -> 60;
            default -> 1;
        };
        return Duration.ofMillis(Math.round(Double.parseDouble(time.group(1)) * unitSeconds * 1000));
    }

    public static String format(Duration time) {
        return BigDecimal.valueOf(time.toMillis(), 3).stripTrailingZeros().toPlainString() + " s";
    }
}
