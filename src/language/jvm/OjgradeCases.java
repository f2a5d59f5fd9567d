package ojgrade;

import java.io.*;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs one program on one case after another, each with classes and streams of its own. Its arguments are the program's
 * folder and its main class. It has no lambda and joins no strings with `+`, since both slow the JVM's start.
 *
 * <p>A question is the milliseconds of CPU time that the case may take, its input and its arguments. The answer is the
 * output, and this process's CPU time before and after and its peak memory in KiB. It is empty unless the program ended
 * well, and as it would have in a JVM of its own.
 */
final class Cases extends ClassLoader implements Runnable {
    private static final int MOST_OUTPUT = 1 << 20;
    private static final int LOOK_MILLIS = 20;
    private static final int MOST_LOOKS = 150;
    /** The milliseconds in one tick of /proc. */
    private static final int TICK = 10;
    private static String folder;
    private static String mainClass;
    private static Cases present;

    private final Semaphore ended = new Semaphore(0);
    private final Output output = new Output();
    private final Output errors = new Output();
    private final String[] arguments;
    private boolean succeeded;
    /** Whether one of its classes could show an object's default hash code, or an order that follows from it. */
    private boolean mayShowHashes;
    /** How many objects got a default hash code from the program. */
    private int hashed;

    /** Stands in for `System`. Its full name is as long, so a class needs no other change. */
    public static final class Os {
        public static InputStream in;
        public static PrintStream out;
        public static PrintStream err;

        private Os() {}

        public static void arraycopy(Object from, int start, Object to, int at, int length) {
            System.arraycopy(from, start, to, at, length);
        }

        public static long currentTimeMillis() {
            return System.currentTimeMillis();
        }

        public static long nanoTime() {
            return System.nanoTime();
        }

        public static String lineSeparator() {
            return System.lineSeparator();
        }

        public static String getProperty(String name) {
            return System.getProperty(name);
        }

        public static String getProperty(String name, String otherwise) {
            return System.getProperty(name, otherwise);
        }

        /** No `finally` may run, so the thread stays here for good. */
        public static void exit(int status) {
            present.end(status == 0);
            while (true) LockSupport.park();
        }
    }

    private static final class Output extends ByteArrayOutputStream {
        int flushed;

        @Override
        public void write(int one) {
            write(new byte[] {(byte) one}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int start, int length) {
            super.write(bytes, start, length);
            if (count > MOST_OUTPUT) Runtime.getRuntime().halt(1);
        }

        @Override
        public void flush() {
            flushed = count;
        }

        @Override
        public void close() {
            flush();
        }
    }

    private Cases(String[] arguments) {
        super("app", null);
        this.arguments = arguments;
    }

    public static void main(String[] names) throws Exception {
        folder = names[0];
        mainClass = names[1];
        System.setProperty("java.class.path", folder);
        DataInputStream in = new DataInputStream(System.in);
        DataOutputStream out = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
        while (true) {
            String[] arguments = new String[in.readInt() - 2];
            long allowed = Long.parseLong(text(in));
            byte[] input = in.readNBytes(in.readInt());
            for (int at = 0; at < arguments.length; at++) arguments[at] = text(in);
            long before = cpu();
            Cases run = attempt(input, arguments, before + allowed);
            // The JDK hashes objects of its own when a part of it is first used.
            if (run.succeeded && run.isSwayed()) run = attempt(input, arguments, before + allowed);
            if (run.succeeded && !run.isSwayed() && run.errors.size() == 0 && run.output.flushed == run.output.size()) {
                out.writeInt(4);
                write(out, run.output.toByteArray());
                for (long figure : new long[] {before, cpu(), peak()}) {
                    write(out, Long.toString(figure).getBytes(StandardCharsets.UTF_8));
                }
            } else {
                out.writeInt(0);
            }
            out.flush();
        }
    }

    /** A program cannot be stopped, so one that takes too long ends this JVM. */
    private static Cases attempt(byte[] input, String[] arguments, long deadline) throws Exception {
        Cases run = present = new Cases(Arrays.copyOf(arguments, arguments.length));
        System.setIn(Os.in = new BufferedInputStream(new ByteArrayInputStream(input)));
        System.setOut(Os.out = new PrintStream(run.output, true, StandardCharsets.UTF_8));
        System.setErr(Os.err = new PrintStream(run.errors, true, StandardCharsets.UTF_8));
        Thread thread = new Thread(run, "main");
        thread.setDaemon(true);
        thread.start();
        for (int looks = 0; !run.ended.tryAcquire(LOOK_MILLIS, TimeUnit.MILLISECONDS); looks++) {
            if (looks > MOST_LOOKS || cpu() > deadline) Runtime.getRuntime().halt(1);
        }
        return run;
    }

    @Override
    public void run() {
        try {
            Method main = loadClass(mainClass).getMethod("main", String[].class);
            main.setAccessible(true);
            boolean starts = Modifier.isStatic(main.getModifiers()) && main.getReturnType() == void.class;
            hashed = -hashes() - 1;
            if (starts) main.invoke(null, (Object) arguments);
            end(starts);
        } catch (Throwable thrown) {
            // An error may have left a class of the JDK half made.
            if (!(thrown.getCause() instanceof Exception)) Runtime.getRuntime().halt(1);
            end(false);
        }
    }

    private void end(boolean isWell) {
        hashed += hashes();
        succeeded = isWell;
        ended.release();
    }

    /** Default hash codes are the same in every fresh JVM, and others here. */
    private boolean isSwayed() {
        return mayShowHashes && hashed != 0;
    }

    /** How many default hash codes there have been, this one included: the JVM is told to count them up. */
    private static int hashes() {
        return new Object().hashCode();
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.startsWith("java.") || name.startsWith("jdk.internal.")) return Class.forName(name, false, null);
        if (name.equals(Os.class.getName())) return Os.class;
        Class<?> known = findLoadedClass(name);
        if (known != null) return known;
        int before = hashes();
        try (InputStream file = new FileInputStream(new File(folder, name.replace('.', '/').concat(".class")))) {
            String code = new String(file.readAllBytes(), StandardCharsets.ISO_8859_1);
            mayShowHashes |= code.contains("Hash") || code.contains("hash") || code.contains("Collectors");
            code = code.replace("\1\0\20java/lang/System", "\1\0\20ojgrade/Cases$Os");
            Class<?> defined = defineClass(name, code.getBytes(StandardCharsets.ISO_8859_1), 0, code.length());
            // The JDK hashes a class that joins strings. The program itself cannot.
            defined.hashCode();
            return defined;
        } catch (IOException absent) {
            throw new ClassNotFoundException(name);
        } finally {
            hashed -= hashes() - before + 1;
        }
    }

    private static long cpu() throws IOException {
        String stat = own("/proc/self/stat");
        String[] fields = stat.substring(stat.lastIndexOf(')')).split(" ");
        return (Long.parseLong(fields[12]) + Long.parseLong(fields[13])) * TICK;
    }

    private static long peak() throws IOException {
        String status = own("/proc/self/status");
        int start = status.indexOf("VmHWM:") + "VmHWM:".length();
        return Long.parseLong(status.substring(start, status.indexOf("kB", start)).trim());
    }

    private static String own(String path) throws IOException {
        try (InputStream file = new FileInputStream(path)) {
            return new String(file.readAllBytes(), StandardCharsets.ISO_8859_1);
        }
    }

    private static String text(DataInputStream in) throws IOException {
        return new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8);
    }

    private static void write(DataOutputStream out, byte[] part) throws IOException {
        out.writeInt(part.length);
        out.write(part);
    }
}
