package ojgrade;

import java.io.*;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.*;

/**
 * Runs the variants of a program that one build holds. src/repair/driver.rs has the form of questions and answers.
 * Its arguments are the class that starts the program, and that one's own. The program calls the public members.
 */
public final class OjgradeVariants extends ClassLoader {
    private static final int ENDED_WELL = 0;
    private static final int FAILED = 1;
    private static final int OUT_OF_STEPS = 2;
    /** What loading the classes again is charged. */
    private static final int STEPS_TO_LOAD = 30_000;
    private static final int MOST_IDLE_LOOKS = 30;
    private static final short[] choices = new short[1 << 16];
    private static final boolean[] reached = new boolean[1 << 16];
    private static final Map<String, byte[]> code = new HashMap<>();
    private static final ByteArrayOutputStream records = new ByteArrayOutputStream();
    private static final Ended ENDED = new Ended();
    public static int choice;
    private static long steps;
    private static long mostSteps;
    private static int ending;
    private static boolean isAlone;
    private static String[] start;
    private static OjgradeVariants loader;
    private static volatile int done;
    private static volatile boolean isBusy;

    /** Whether a class that it has loaded could keep something for the next run. */
    private boolean hasState;

    private static final class Ended extends Error {
        private static final long serialVersionUID = 1;

        Ended() {
            super(null, null, false, false);
        }
    }

    private OjgradeVariants() {
        super(OjgradeVariants.class.getClassLoader());
    }

    public static int reach(int place) {
        reached[place] = true;
        return choice = choices[place];
    }

    public static boolean step() {
        if (++steps <= mostSteps) return false;
        if (isAlone) Runtime.getRuntime().halt(1);
        ending = OUT_OF_STEPS;
        throw ENDED;
    }

    /** Thousands of variants cannot each wait. */
    public static void sleep(long unused) throws InterruptedException {}

    public static void drop(Object unused) {}

    public static void exit(int status) {
        if (isAlone) System.exit(status);
        ending = status == 0 ? ENDED_WELL : FAILED;
        throw ENDED;
    }

    public static void main(String[] names) throws Throwable {
        start = names;
        String variant = System.getenv("OJGRADE_VARIANT");
        if (variant == null) serve();
        String[] words = variant.split(" ", 3);
        isAlone = true;
        mostSteps = Long.parseLong(words[0]);
        choose(words[2], true);
        begin(Class.forName(names[0]), Arrays.copyOfRange(names, 1, names.length));
    }

    private static void begin(Class<?> type, String[] arguments) throws ReflectiveOperationException {
        Method main = type.getMethod("main", String[].class);
        main.setAccessible(true);
        main.invoke(null, (Object) arguments);
    }

    private static void choose(String variant, boolean isOn) {
        for (StringTokenizer words = new StringTokenizer(variant); words.hasMoreTokens(); ) {
            int place = Integer.parseInt(words.nextToken());
            short chosen = Short.parseShort(words.nextToken());
            choices[place] = isOn ? chosen : 0;
        }
    }

    private static void serve() throws IOException {
        DataInputStream in = new DataInputStream(System.in);
        DataOutputStream out = new DataOutputStream(new FileOutputStream(FileDescriptor.out));
        System.setErr(new PrintStream(OutputStream.nullOutputStream()));
        Thread watch = new Thread() {
            @Override
            public void run() {
                watch(out);
            }
        };
        watch.setDaemon(true);
        watch.start();
        while (true) {
            byte[][] parts = new byte[in.readInt()][];
            for (int at = 0; at < parts.length; at++) parts[at] = in.readNBytes(in.readInt());
            String[] head = text(parts[0]).split(" ");
            int tests = Integer.parseInt(head[0]);
            isBusy = true;
            for (int variant = 1 + 3 * tests; variant < parts.length; variant++) {
                choose(text(parts[variant]), true);
                for (int test = 1; test < 1 + 3 * tests; test += 3) {
                    attempt(text(parts[test]).split(" "), text(parts[test + 1]), parts[test + 2], head[1].equals("1"));
                }
                choose(text(parts[variant]), false);
            }
            send(out);
        }
    }

    /** A run that counts no steps cannot be stopped, so this JVM tells what it has done, and ends. */
    private static void watch(DataOutputStream out) {
        try {
            for (long idle = 0, before = -1; idle < MOST_IDLE_LOOKS; ) {
                Thread.sleep(100);
                long now = steps + ((long) done << 32);
                idle = isBusy && now == before ? idle + 1 : 0;
                before = now;
            }
            send(out);
        } catch (InterruptedException | IOException lost) {
            // It ends either way.
        }
        Runtime.getRuntime().halt(1);
    }

    private static void send(DataOutputStream out) throws IOException {
        synchronized (records) {
            out.writeInt(done);
            records.writeTo(out);
            records.reset();
            done = 0;
            isBusy = false;
        }
    }

    private static void attempt(String[] limits, String arguments, byte[] input, boolean notesPlaces) throws IOException {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        PrintStream stream = new PrintStream(printed, false, StandardCharsets.UTF_8);
        boolean isCalled = start[0].startsWith("ojgrade."), isLoading = loader == null || loader.hasState;
        System.setIn(new ByteArrayInputStream(isCalled ? new byte[0] : input));
        System.setOut(stream);
        if (notesPlaces) Arrays.fill(reached, false);
        if (isLoading) loader = new OjgradeVariants();
        String reply = "";
        steps = 0;
        mostSteps = Long.parseLong(limits[0]);
        ending = FAILED;
        try {
            if (isCalled) {
                Method answer = Class.forName(start[0]).getMethod("answer", byte[].class, String[].class, ClassLoader.class);
                reply = (String) answer.invoke(null, input, Arrays.copyOfRange(start, 1, start.length), loader);
            } else {
                String[] words = arguments.split("\0", -1);
                begin(loader.loadClass(start[0]), Arrays.copyOf(words, words.length - 1));
            }
            ending = steps > mostSteps ? OUT_OF_STEPS : ENDED_WELL;
        } catch (InvocationTargetException thrown) {
            if (thrown.getCause() instanceof OutOfMemoryError) steps += 10_000_000;
        } catch (ReflectiveOperationException | LinkageError unloaded) {
            loader.hasState = true;
        }
        stream.flush();
        int most = Integer.parseInt(limits[1]);
        record(loader.hasState ? steps + STEPS_TO_LOAD : steps, cut(printed.toByteArray(), most), cut(reply.getBytes(StandardCharsets.UTF_8), most), notesPlaces);
    }

    private static void record(long charged, byte[] printed, byte[] reply, boolean notesPlaces) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream body = new DataOutputStream(bytes);
        body.writeByte(ending);
        for (int figure : new int[] {(int) charged, printed.length, reply.length}) body.writeInt(figure);
        body.write(printed);
        body.write(reply);
        for (int place = 0; notesPlaces && place < reached.length; place++) {
            if (reached[place]) body.writeInt(place);
        }
        synchronized (records) {
            new DataOutputStream(records).writeInt(bytes.size());
            bytes.writeTo(records);
            done++;
        }
    }

    /** It defines the program's own classes, and leaves the others to its parent. */
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> known = findLoadedClass(name);
        if (known != null) return known;
        if (!code.containsKey(name)) {
            File file = new File(System.getProperty("java.class.path").split(":")[0], name.replace('.', '/') + ".class");
            try (InputStream stored = new FileInputStream(file)) {
                code.put(name, name.startsWith("ojgrade.") ? null : stored.readAllBytes());
            } catch (IOException absent) {
                code.put(name, null);
            }
        }
        byte[] bytes = code.get(name);
        if (bytes == null) return super.loadClass(name, resolve);
        Class<?> defined = defineClass(name, bytes, 0, bytes.length);
        for (Field field : defined.getDeclaredFields()) {
            boolean isFixed = Modifier.isFinal(field.getModifiers()) && (field.getType().isPrimitive() || field.getType() == String.class);
            hasState |= Modifier.isStatic(field.getModifiers()) && !isFixed && !field.isSynthetic();
        }
        return defined;
    }

    private static byte[] cut(byte[] bytes, int most) {
        return bytes.length > most ? Arrays.copyOf(bytes, most) : bytes;
    }

    private static String text(byte[] bytes) {
        return new String(bytes, StandardCharsets.UTF_8);
    }
}
