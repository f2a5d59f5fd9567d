package ojgrade;

import java.io.ByteArrayInputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A driver's end of the protocol in judge/modes/suite/protocol.rs. */
public final class OjgradeReport {
    private static final String[] NOT_THE_PROGRAMS = {
        "java.", "jdk.", "sun.", "junit.", "org.junit.", "org.hamcrest.", "org.opentest4j.", "ojgrade."
    };
    private static final int FRAMES = 4;
    private static final int LONGEST = 4000;
    private static volatile String unbuilt;

    /** The selectors of the tests to run. With none, all of them run. */
    final Set<String> only = new LinkedHashSet<>();

    private final InputStream in = System.in;
    private final OutputStream out = new FileOutputStream(FileDescriptor.out);
    private final PrintStream printed = new PrintStream(new Printed(), true, "UTF-8");
    private final String secret = line();

    /** Make it before any of the student's code runs. */
    OjgradeReport() throws IOException {
        for (String selector = line(); !selector.isEmpty(); selector = line()) {
            only.add(selector);
        }
        System.setIn(new ByteArrayInputStream(new byte[0]));
        System.setOut(printed);
    }

    /** Standard output, which a test can close without closing it for the judge. */
    private final class Printed extends OutputStream {
        @Override
        public void write(int one) throws IOException {
            write(new byte[] {(byte) one}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int start, int length) throws IOException {
            synchronized (out) {
                out.write(bytes, start, length);
            }
        }
    }

    /** Stands for the body of a method that does not compile with the program. */
    public static Error unbuilt(String why) {
        unbuilt = why;
        return new LinkageError(why);
    }

    /** The classes of these names, each followed by its static nested ones. */
    static List<Class<?>> classes(String[] names) throws ClassNotFoundException {
        List<Class<?>> all = new ArrayList<>();
        for (String name : names) {
            addWithNested(Class.forName(name, false, OjgradeReport.class.getClassLoader()), all);
        }
        return all;
    }

    private static void addWithNested(Class<?> type, List<Class<?>> all) {
        all.add(type);
        java.util.TreeMap<String, Class<?>> sorted = new java.util.TreeMap<>();
        for (Class<?> nested : type.getDeclaredClasses()) {
            if (Modifier.isStatic(nested.getModifiers())) {
                sorted.put(nested.getName(), nested);
            }
        }
        for (Class<?> nested : sorted.values()) {
            addWithNested(nested, all);
        }
    }

    /** A selector is one line. */
    static String selector(String id) {
        return id.replace('\n', ' ');
    }

    void ready(String owner) {
        say(true, "{\"ready\":", quoted(owner), "}");
    }

    void start(String owner, String name, String id) {
        unbuilt = null;
        String selector = quoted(selector(id));
        say(false, "{\"start\":{\"name\":{\"class\":", quoted(owner), ",\"name\":", quoted(name), ",\"selector\":", selector, "}}}");
    }

    void end(boolean skipped, Throwable thrown) {
        say(true, "{\"end\":", ending(skipped, thrown), "}");
    }

    void fault(String owner, boolean skipped, Throwable thrown) {
        say(false, "{\"fault\":[", quoted(owner), ",", ending(skipped, thrown), "]}");
    }

    /** A thread that the program left running must not cost it a test that has passed. */
    void done() {
        say(false, "\"done\"");
        Runtime.getRuntime().halt(0);
    }

    private String line() throws IOException {
        java.io.ByteArrayOutputStream line = new java.io.ByteArrayOutputStream();
        for (int next = in.read(); next >= 0 && next != '\n'; next = in.read()) {
            line.write(next);
        }
        return line.toString("UTF-8");
    }

    /** The first `+` on strings would take longer than most suites do. */
    private void say(boolean waits, String... parts) {
        try {
            byte[] event = String.join("", "\n", secret, String.join("", parts), "\n").getBytes(StandardCharsets.UTF_8);
            synchronized (out) {
                out.write(event);
            }
            if (!waits || in.read() >= 0) {
                return;
            }
        } catch (IOException lost) {
            lost.printStackTrace();
        }
        Runtime.getRuntime().halt(1);
    }

    private static String ending(boolean skipped, Throwable thrown) {
        String why = unbuilt;
        unbuilt = null;
        String failure = thrown instanceof AssertionError ? "failed" : "error";
        String outcome = why != null ? "unbuilt" : skipped ? "skipped" : thrown == null ? "passed" : failure;
        String message = why != null ? why : skipped || thrown == null ? "" : describe(thrown);
        return String.join("", "{\"outcome\":\"", outcome, "\",\"message\":", quoted(message), "}");
    }

    private static String describe(Throwable thrown) {
        boolean speaks = thrown instanceof AssertionError && thrown.getMessage() != null;
        String said = speaks ? thrown.getMessage() : thrown.toString();
        StringBuilder text = new StringBuilder(said.substring(0, Math.min(said.length(), 1200)));
        int shown = 0;
        for (StackTraceElement frame : thrown.getStackTrace()) {
            boolean isOwn = true;
            for (String prefix : NOT_THE_PROGRAMS) {
                isOwn &= !frame.getClassName().startsWith(prefix);
            }
            if (isOwn && shown++ < FRAMES) {
                text.append("\nat ").append(frame.getFileName()).append(':').append(frame.getLineNumber());
            }
        }
        return text.toString();
    }

    private static String quoted(String text) {
        StringBuilder json = new StringBuilder("\"");
        for (char one : text.substring(0, Math.min(text.length(), LONGEST)).toCharArray()) {
            if (one < ' ' || one == '"' || one == '\\') {
                json.append("\\u00").append(Character.forDigit(one / 16, 16)).append(Character.forDigit(one % 16, 16));
            } else {
                json.append(one);
            }
        }
        return json.append('"').toString();
    }
}
