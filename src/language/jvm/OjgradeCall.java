package ojgrade;

import java.io.ByteArrayInputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.*;

/**
 * Reads a case's calls from standard input, makes them on the classes that its arguments name, and writes the value
 * back to that file. It has no lambda and joins no strings with `+` on its usual way, since both slow the JVM's start.
 */
public final class OjgradeCall {
    private static final int DEEPEST = 200;
    private static final Object MISFIT = new Object();
    private static final List<Class<?>> classes = new ArrayList<>();
    private static final Map<String, Slot> variables = new HashMap<>();
    private static byte[] input = new byte[1 << 16];
    private static int at = 2;
    private static boolean staysOn;
    /** How far the arguments that were last converted are from their natural types. */
    private static int distance;

    /** A literal takes its type from the first method that it is given to. */
    private static final class Slot {
        Object value;
        boolean isLiteral;

        Slot(Object value, boolean isLiteral) {
            this.value = value;
            this.isLiteral = isLiteral;
        }
    }

    /** A class may keep the stream that it finds as it loads, so this one works once that is over. */
    private static final class Muted extends FilterOutputStream {
        boolean isOver;

        Muted(PrintStream out) {
            super(out);
        }

        @Override
        public void write(int unit) throws IOException {
            if (isOver) out.write(unit);
        }
    }

    private OjgradeCall() {}

    public static void main(String[] names) throws Throwable {
        for (int length = 0, count; (count = System.in.read(input, length, input.length - length)) > 0; ) {
            length += count;
            if (length == input.length) input = Arrays.copyOf(input, 2 * length);
        }
        System.setIn(new ByteArrayInputStream(new byte[0]));
        try {
            String literal = answer(names, OjgradeCall.class.getClassLoader());
            System.out.flush();
            reply(literal);
        } catch (InvocationTargetException wrapper) {
            Throwable thrown = wrapper.getCause();
            List<StackTraceElement> frames = new ArrayList<>(Arrays.asList(thrown.getStackTrace()));
            frames.removeIf(frame -> frame.getClassName().matches("(ojgrade|.*\\.reflect)\\..*"));
            thrown.setStackTrace(frames.toArray(new StackTraceElement[0]));
            throw thrown;
        }
    }

    /** For a process that makes one case's calls after another's. */
    public static String answer(byte[] calls, String[] names, ClassLoader loader) throws ReflectiveOperationException, IOException {
        input = calls;
        at = 2;
        staysOn = true;
        classes.clear();
        variables.clear();
        return answer(names, loader);
    }

    private static String answer(String[] names, ClassLoader loader) throws ReflectiveOperationException, IOException {
        for (String name : names) {
            try {
                classes.add(Class.forName(name, false, loader));
            } catch (ClassNotFoundException absent) {
                // The name was only guessed from the source.
            }
        }
        StringBuilder literal = new StringBuilder("=");
        write(evaluate().value, 0, literal);
        return literal.toString();
    }

    private static void reply(String text) throws IOException {
        new FileOutputStream(FileDescriptor.in).write(text.getBytes(StandardCharsets.UTF_8));
    }

    private static void end(String reply, int status) throws IOException {
        if (staysOn) throw new IOException(reply);
        System.out.flush();
        reply(reply);
        System.exit(status);
    }

    private static int count() {
        int count = 0;
        while (input[at++] != ' ') count = count * 10 + input[at - 1] - '0';
        return count;
    }

    private static Slot evaluate() throws ReflectiveOperationException, IOException {
        int kind = input[at++], length = count();
        String text = new String(input, at, length, StandardCharsets.UTF_8);
        at += length;
        int count = count();
        if (kind == 'l' || kind == 'e' || kind == 'm') {
            Collection<Object> items = kind == 'e' ? new LinkedHashSet<>() : new ArrayList<>();
            while (count-- > 0) items.add(evaluate().value);
            if (kind != 'm') return new Slot(items, true);
            Map<Object, Object> map = new LinkedHashMap<>();
            for (Object pair : items) map.put(((List<?>) pair).get(0), ((List<?>) pair).get(1));
            return new Slot(map, true);
        }
        List<Slot> parts = new ArrayList<>();
        while (count-- > 0) parts.add(evaluate());
        switch (kind) {
            case 'b': return new Slot(text.equals("1"), true);
            case 'i': return new Slot(length < 10 ? Integer.valueOf(text) : narrowed(new BigInteger(text)), true);
            case 'd': return new Slot(Double.valueOf(text), true);
            case 's': return new Slot(text, true);
            case 'v': return variables.get(text);
            case 'c': return call(null, text, parts);
            case '.': return call(parts.remove(0), text, parts);
            case '=': variables.put(text, parts.remove(0)); return new Slot(null, true);
            default: return parts.isEmpty() ? new Slot(null, true) : parts.get(parts.size() - 1);
        }
    }

    private static Object narrowed(BigInteger whole) {
        if (whole.bitLength() < 32) return whole.intValue();
        return whole.bitLength() < 64 ? (Object) whole.longValue() : whole;
    }

    /** Its own methods of that name, and then those that it inherits. */
    private static void gather(Class<?> type, String name, List<Executable> found) {
        if (type == null) return;
        for (Method method : type.getDeclaredMethods()) {
            if (method.getName().equals(name) && !method.isSynthetic()) found.add(method);
        }
        gather(type.getSuperclass(), name, found);
        for (Class<?> inherited : type.getInterfaces()) gather(inherited, name, found);
    }

    private static Slot call(Slot object, String name, List<Slot> given) throws ReflectiveOperationException, IOException {
        Executable best = null;
        Object[] arguments = null;
        Class<?> owner = null;
        int least = Integer.MAX_VALUE;
        List<Executable> all = new ArrayList<>();
        List<Class<?>> owners = new ArrayList<>(object == null ? classes : Collections.singleton(object.value.getClass()));
        for (int index = 0; index < owners.size(); index++) {
            Class<?> type = owners.get(index);
            int known = all.size();
            if (object == null) {
                if (type.getSimpleName().equals(name)) all.addAll(Arrays.asList(type.getDeclaredConstructors()));
                owners.addAll(Arrays.asList(type.getDeclaredClasses()));
            }
            gather(type, name, all);
            for (Executable one : all.subList(known, all.size())) {
                // A method that needs an object yields to any that does not, and a later class to an earlier one.
                boolean needsObject = object == null && one instanceof Method && !Modifier.isStatic(one.getModifiers());
                distance = (needsObject ? 1 << 20 : 0) + (index << 10);
                Object[] taken = needsObject && !canBeMade(type) ? null : arguments(one, given);
                boolean isCloser = distance < least || (distance == least && one.toString().compareTo(best.toString()) < 0);
                if (taken != null && isCloser && isOpen(one)) {
                    best = one;
                    arguments = taken;
                    owner = needsObject ? type : null;
                    least = distance;
                }
            }
        }
        if (best == null) {
            StringBuilder reply = new StringBuilder("?").append(name);
            for (Executable one : all) reply.append('\n').append(one.toGenericString().replaceAll("[\\w$]+\\.(?=\\w)", ""));
            end(reply.toString(), 1);
        }
        for (int index = 0; index < given.size() && !best.isVarArgs(); index++) {
            given.get(index).value = given.get(index).isLiteral ? arguments[index] : given.get(index).value;
            given.get(index).isLiteral = false;
        }
        // What a class prints as it loads is not the call's, and nor is what an object prints that the call did not ask for.
        PrintStream out = System.out;
        Muted muted = new Muted(out);
        Class<?> home = best.getDeclaringClass();
        Constructor<?> maker = owner == null ? null : owner.getDeclaredConstructor();
        System.setOut(new PrintStream(muted, true, "UTF-8"));
        Class.forName(home.getName(), true, home.getClassLoader());
        Object self = maker != null && isOpen(maker) ? maker.newInstance() : object == null ? null : object.value;
        muted.isOver = true;
        System.setOut(out);
        if (best instanceof Constructor) return new Slot(((Constructor<?>) best).newInstance(arguments), false);
        return new Slot(((Method) best).invoke(self, arguments), false);
    }

    private static boolean canBeMade(Class<?> type) {
        for (Constructor<?> maker : type.getDeclaredConstructors()) {
            if (maker.getParameterCount() == 0) return !Modifier.isAbstract(type.getModifiers());
        }
        return false;
    }

    private static boolean isOpen(Executable member) {
        try {
            member.setAccessible(true);
            return true;
        } catch (RuntimeException closed) {
            return false;
        }
    }

    /** Null if they do not fit. */
    private static Object[] arguments(Executable callee, List<Slot> given) throws ReflectiveOperationException {
        Type[] types = callee.getGenericParameterTypes();
        Object[] taken = new Object[types.length];
        boolean fits = given.size() == types.length;
        for (int index = 0; index < types.length && index < given.size(); index++) {
            Slot slot = given.get(index);
            boolean isOwn = !slot.isLiteral && raw(types[index]).isInstance(slot.value);
            taken[index] = isOwn ? slot.value : convert(slot.value, types[index]);
            fits &= taken[index] != MISFIT;
        }
        if (fits) return taken;
        if (!callee.isVarArgs() || given.size() < types.length - 1) return null;
        List<Object> rest = new ArrayList<>();
        for (Slot slot : given.subList(types.length - 1, given.size())) rest.add(slot.value);
        taken[types.length - 1] = convert(rest, types[types.length - 1]);
        distance += 100;
        return Arrays.asList(taken).contains(MISFIT) ? null : taken;
    }

    private static Class<?> raw(Type type) {
        if (type instanceof ParameterizedType) return raw(((ParameterizedType) type).getRawType());
        if (type instanceof WildcardType) return raw(((WildcardType) type).getUpperBounds()[0]);
        if (type instanceof TypeVariable) return raw(((TypeVariable<?>) type).getBounds()[0]);
        return type instanceof GenericArrayType ? Array.newInstance(raw(part(type, 0)), 0).getClass() : (Class<?>) type;
    }

    /** The type of its items, or with 1 of a map's values. */
    private static Type part(Type type, int index) {
        if (type instanceof GenericArrayType) return ((GenericArrayType) type).getGenericComponentType();
        if (type instanceof ParameterizedType) {
            Type[] parts = ((ParameterizedType) type).getActualTypeArguments();
            return index < parts.length ? parts[index] : Object.class;
        }
        return raw(type).isArray() ? raw(type).getComponentType() : Object.class;
    }

    private static Object at(int far, Object value) {
        distance = distance & ~7 | Math.max(distance & 7, far);
        return value;
    }

    /** A new one of the first of these classes that is such a type, else of the type itself. */
    @SuppressWarnings("unchecked")
    private static <T> T container(Class<?> type, Class<?>... usual) throws ReflectiveOperationException {
        for (Class<?> known : usual) {
            if (type.isAssignableFrom(known)) return (T) known.getConstructor().newInstance();
        }
        return type.getName().startsWith("java.") && canBeMade(type) ? (T) type.getConstructor().newInstance() : null;
    }

    private static Object convert(Object value, Type type) throws ReflectiveOperationException {
        Class<?> raw = raw(type);
        if (value == null) return raw.isPrimitive() ? MISFIT : null;
        if (value instanceof Map && (raw == Object.class || Map.class.isAssignableFrom(raw))) {
            Map<Object, Object> map = container(raw, LinkedHashMap.class, TreeMap.class);
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                Object key = convert(entry.getKey(), part(type, 0)), item = convert(entry.getValue(), part(type, 1));
                if (map == null || key == MISFIT || item == MISFIT) return MISFIT;
                map.put(key, item);
            }
            return map == null ? MISFIT : map;
        }
        Collection<?> items = items(value);
        if (items != null && raw.isArray()) {
            Object array = Array.newInstance(raw.getComponentType(), items.size());
            int index = 0;
            for (Object item : items) {
                if ((item = convert(item, part(type, 0))) == MISFIT) return MISFIT;
                Array.set(array, index++, item);
            }
            return array;
        }
        if (items != null && (raw == Object.class || Iterable.class.isAssignableFrom(raw))) {
            Class<?> first = value instanceof Set ? LinkedHashSet.class : ArrayList.class;
            Collection<Object> made = container(raw, first, ArrayList.class, LinkedList.class, LinkedHashSet.class, TreeSet.class);
            for (Object item : items) {
                if (made == null || (item = convert(item, part(type, 0))) == MISFIT) return MISFIT;
                made.add(item);
            }
            return made == null ? MISFIT : at(1, made);
        }
        if (value instanceof Integer || value instanceof Long || value instanceof BigInteger) {
            long whole = ((Number) value).longValue();
            if (raw == BigInteger.class) return at(3, new BigInteger(value.toString()));
            if (!(value instanceof BigInteger)) {
                if (raw == int.class || raw == Integer.class) return whole == (int) whole ? (Object) (int) whole : MISFIT;
                if (raw == long.class || raw == Long.class) return at(1, whole);
                if (raw == short.class || raw == Short.class) return whole == (short) whole ? at(2, (short) whole) : MISFIT;
                if (raw == byte.class || raw == Byte.class) return whole == (byte) whole ? at(2, (byte) whole) : MISFIT;
            }
        }
        if (value instanceof Number) {
            if (raw == double.class || raw == Double.class) return at(4, ((Number) value).doubleValue());
            if (raw == float.class || raw == Float.class) return at(5, ((Number) value).floatValue());
            if (raw == BigDecimal.class) return at(5, new BigDecimal(value.toString()));
        }
        if (value instanceof String || value instanceof Character) {
            String text = value.toString();
            if (raw == String.class) return text;
            if (raw == char.class || raw == Character.class) return text.length() == 1 ? at(1, text.charAt(0)) : MISFIT;
            if (raw == char[].class) return at(2, text.toCharArray());
            if (raw == StringBuilder.class) return at(2, new StringBuilder(text));
            for (Object constant : raw.isEnum() ? raw.getEnumConstants() : new Object[0]) {
                if (((Enum<?>) constant).name().equals(text)) return at(2, constant);
            }
        }
        if (value instanceof Boolean && raw == boolean.class) return value;
        return raw.isInstance(value) ? at(6, value) : MISFIT;
    }

    /** Null unless it is an array or a collection. */
    private static Collection<?> items(Object value) {
        if (!value.getClass().isArray()) return value instanceof Collection ? (Collection<?>) value : null;
        return new AbstractList<Object>() {
            @Override
            public Object get(int index) {
                return Array.get(value, index);
            }

            @Override
            public int size() {
                return Array.getLength(value);
            }
        };
    }

    private static void write(Object value, int depth, StringBuilder out) throws IOException {
        if (value instanceof Optional) value = ((Optional<?>) value).orElse(null);
        if (value instanceof Map.Entry) value = Arrays.asList(((Map.Entry<?, ?>) value).getKey(), ((Map.Entry<?, ?>) value).getValue());
        if (value == null || value instanceof Boolean || (value instanceof Number && value.getClass().getClassLoader() == null)) {
            out.append(value);
            return;
        }
        Collection<?> items = value instanceof Map ? ((Map<?, ?>) value).entrySet() : items(value);
        if (items == null) {
            String text = String.valueOf(value.toString()), name = value.getClass().getName();
            boolean isOpaque = text.startsWith(name) && text.startsWith("@", name.length());
            out.append(isOpaque ? "object(\"" : "\"");
            out.append((isOpaque ? name : text).replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n"));
            out.append(isOpaque ? "\")" : "\"");
            return;
        }
        if (depth >= DEEPEST) end("!", 0);
        out.append(value instanceof Map ? "{" : value instanceof Set ? "set([" : "array([");
        for (Object item : items) {
            if (value instanceof Map) {
                write(((Map.Entry<?, ?>) item).getKey(), depth + 1, out);
                out.append(':');
                item = ((Map.Entry<?, ?>) item).getValue();
            }
            write(item, depth + 1, out);
            out.append(',');
        }
        out.append(value instanceof Map ? "}" : "])");
    }
}
