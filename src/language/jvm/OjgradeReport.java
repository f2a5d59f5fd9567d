import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;

/** Collects how tests ended, and writes that as JUnit XML. */
final class OjgradeReport {
    /** The one test to run, or null for all of them. */
    static final String WANTED = System.getenv("OJGRADE_TEST");

    private static final String NOT_THE_PROGRAMS = "(java|jdk|sun|junit|org\\.(junit|hamcrest|opentest4j))\\..*|Ojgrade.*";
    private static final int FRAMES = 4;

    private final StringBuilder xml = new StringBuilder("<testsuite>");

    /** A failure that belongs to no test has an empty name. */
    void add(String owner, String name, String selector, boolean skipped, Throwable thrown) {
        xml.append("<testcase classname='").append(escaped(owner)).append("' name='").append(escaped(name));
        xml.append("' selector='").append(escaped(selector)).append("'>");
        if (skipped) {
            xml.append("<skipped/>");
        } else if (thrown != null) {
            String tag = thrown instanceof AssertionError ? "failure" : "error";
            xml.append('<').append(tag).append('>').append(escaped(describe(thrown))).append("</").append(tag).append('>');
        }
        xml.append("</testcase>");
    }

    /** A thread that the submission left running must not cost it a test that has passed. */
    void writeAndExit() throws IOException {
        Files.write(Paths.get(".ojgrade-report.xml"), xml.append("</testsuite>").toString().getBytes(StandardCharsets.UTF_8));
        System.out.flush();
        Runtime.getRuntime().halt(0);
    }

    private static String describe(Throwable thrown) {
        boolean speaks = thrown instanceof AssertionError && thrown.getMessage() != null;
        StringBuilder text = new StringBuilder(speaks ? thrown.getMessage() : thrown.toString());
        int shown = 0;
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (!frame.getClassName().matches(NOT_THE_PROGRAMS) && shown++ < FRAMES) {
                text.append("\nat ").append(frame.getFileName()).append(':').append(frame.getLineNumber());
            }
        }
        return text.toString();
    }

    private static String escaped(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("'", "&apos;").replace("\n", "&#10;");
    }
}
