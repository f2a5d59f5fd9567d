import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/**
 * Runs javac for one program after another, each alone in the working folder.
 *
 * <p>A question is the arguments, and then each source's name and text. The answer is the name and the content of each
 * file that javac made. If it failed, the answer is only what it said.
 */
public final class OjgradeCompiler {
    /** Far less than a plain javac has, so that what is nested too deeply for that one fails here too. */
    private static final long STACK = 2 << 20;

    private OjgradeCompiler() {}

    public static void main(String[] unused) throws Exception {
        // As the launcher of javac does. It makes the working folder the default class path.
        System.setProperty("application.home", System.getProperty("java.home"));
        DataInputStream in = new DataInputStream(System.in);
        DataOutputStream out = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
        while (true) {
            for (Path left : tree()) Files.delete(left);
            int parts = in.readInt();
            String[] arguments = text(in).split("\0");
            Set<Path> sources = new HashSet<>();
            for (int part = 1; part < parts; part += 2) {
                Path source = Path.of(".", text(in));
                Files.createDirectories(source.getParent());
                sources.add(Files.write(source, in.readNBytes(in.readInt())));
            }
            StringWriter said = new StringWriter();
            if (!compiles(arguments, new PrintWriter(said))) {
                out.writeInt(1);
                write(out, said.toString().getBytes(StandardCharsets.UTF_8));
                out.flush();
                continue;
            }
            List<Path> made = tree();
            made.removeIf(path -> sources.contains(path) || Files.isDirectory(path));
            out.writeInt(2 * made.size());
            for (Path file : made) {
                write(out, file.normalize().toString().getBytes(StandardCharsets.UTF_8));
                write(out, Files.readAllBytes(file));
            }
            out.flush();
        }
    }

    /** After anything but success or an error in the sources, this JVM is not to be trusted, and ends. */
    private static boolean compiles(String[] arguments, PrintWriter said) throws InterruptedException {
        int[] status = {-1};
        Runnable javac = () -> status[0] = ToolProvider.findFirst("javac").get().run(said, said, arguments);
        Thread thread = new Thread(null, javac, "javac", STACK);
        thread.start();
        thread.join();
        if (status[0] != 0 && status[0] != 1) System.exit(1);
        return status[0] == 0;
    }

    /** All that is in the working folder, with each folder after its content. */
    private static List<Path> tree() throws IOException {
        List<Path> paths = new ArrayList<>();
        try (Stream<Path> walk = Files.walk(Path.of("."))) {
            walk.skip(1).forEach(paths::add);
        }
        Collections.reverse(paths);
        return paths;
    }

    private static String text(DataInputStream in) throws IOException {
        return new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8);
    }

    private static void write(DataOutputStream out, byte[] part) throws IOException {
        out.writeInt(part.length);
        out.write(part);
    }
}
