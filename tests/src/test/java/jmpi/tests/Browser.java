package jmpi.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;

/** Loads a page in Chromium. */
public final class Browser {
    private Browser() {}

    /** Returns the document without its scripts, once those have run without an error. */
    public static String load(Path page, Path scratch) {
        Job job = Job.command(
                Needs.program("chromium"),
                "--headless",
                "--disable-gpu",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--enable-logging=stderr",
                "--user-data-dir=" + scratch.resolve("browser"),
                "--dump-dom",
                page.toUri().toString());
        if (System.getProperty("user.name").equals("root")) {
            job.options("--no-sandbox");
        }
        JobResult result = job.run().assertSuccess();
        assertThat(result.stderr().lines()).noneMatch(line -> line.contains(":CONSOLE"));
        return result.stdout().replaceAll("(?s)<script.*?</script>", "");
    }
}
