/** Serves the probes in a copy of one source. Names are written in full, since a submission may define its own. */
final class OjgradeTracer {
    private static final int PROBES = 0;
    private static final boolean[] RAN = new boolean[PROBES];
    private static final boolean[] REENTERED = new boolean[PROBES];
    private static final java.util.Set<java.lang.Object> CHECKED = java.util.concurrent.ConcurrentHashMap.newKeySet();
    private static final java.lang.Object[] LAST_CHECKED = new java.lang.Object[PROBES];
    private static final java.lang.ThreadLocal<int[]> DEPTH = java.lang.ThreadLocal.withInitial(() -> new int[PROBES]);

    private OjgradeTracer() {}

    private static void report(java.lang.String event, int probe, java.lang.String word) {
        java.lang.String path = java.lang.System.getenv("HOME").concat("/.ojgrade-trace");
        try (java.io.Writer file = new java.io.FileWriter(path, true)) {
            file.append(event).append(java.lang.Integer.toString(probe)).append(word).append('\n');
        } catch (java.io.IOException error) {
            throw new java.io.UncheckedIOException(error);
        }
    }

    static void ran(int probe) {
        if (!RAN[probe]) {
            report("ran ", probe, "");
            RAN[probe] = true;
        }
    }

    static void enter(int probe) {
        ran(probe);
        if (DEPTH.get()[probe]++ > 0 && !REENTERED[probe]) {
            report("reentered ", probe, "");
            REENTERED[probe] = true;
        }
    }

    static void leave(int probe) {
        DEPTH.get()[probe]--;
    }

    /** Reports the owner's method, unless the program defines it. A negative count stands for any. */
    static <T> T member(int probe, java.lang.String name, int count, T owner) {
        if (owner != null && owner.getClass() != LAST_CHECKED[probe]) {
            LAST_CHECKED[probe] = owner.getClass();
            if (CHECKED.add(java.util.Arrays.asList(probe, owner.getClass())) && !defines(owner.getClass(), name, count)) {
                report("outside ", probe, " ".concat(name));
            }
        }
        return owner;
    }

    private static boolean defines(java.lang.Class<?> type, java.lang.String name, int count) {
        if (type == null || type.getClassLoader() != OjgradeTracer.class.getClassLoader()) {
            return false;
        }
        for (java.lang.reflect.Method method : type.getDeclaredMethods()) {
            if (method.getName().equals(name) && (count < 0 || method.isVarArgs() || method.getParameterCount() == count)) {
                return true;
            }
        }
        for (java.lang.Class<?> implemented : type.getInterfaces()) {
            if (defines(implemented, name, count)) {
                return true;
            }
        }
        return defines(type.getSuperclass(), name, count);
    }
}
