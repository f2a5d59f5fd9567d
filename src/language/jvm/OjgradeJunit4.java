import java.lang.reflect.Modifier;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs tests with JUnit 4. The arguments are the classes that may hold some. */
public final class OjgradeJunit4 extends RunListener {
    private final OjgradeReport report = new OjgradeReport();
    private boolean reported;

    public static void main(String[] classes) throws Exception {
        OjgradeJunit4 listener = new OjgradeJunit4();
        JUnitCore core = new JUnitCore();
        core.addListener(listener);
        for (String name : classes) {
            Class<?> type = Class.forName(name, false, OjgradeJunit4.class.getClassLoader());
            Request request = holdsTests(type) ? Request.aClass(type) : null;
            if (request != null && isWanted(request.getRunner().getDescription())) {
                core.run(request.filterWith(new Wanted()));
            }
        }
        listener.report.writeAndExit();
    }

    private static boolean holdsTests(Class<?> type) {
        if (Modifier.isAbstract(type.getModifiers())) {
            return false;
        }
        for (java.lang.reflect.Method method : type.getMethods()) {
            if (method.isAnnotationPresent(org.junit.Test.class)) {
                return true;
            }
        }
        return type.isAnnotationPresent(RunWith.class) || junit.framework.TestCase.class.isAssignableFrom(type);
    }

    private static boolean isWanted(Description test) {
        return OjgradeReport.WANTED == null
                || OjgradeReport.WANTED.equals(test.getDisplayName())
                || test.getChildren().stream().anyMatch(OjgradeJunit4::isWanted);
    }

    private static final class Wanted extends Filter {
        @Override
        public boolean shouldRun(Description test) {
            return isWanted(test);
        }

        @Override
        public String describe() {
            return "the wanted test";
        }
    }

    private void add(Description test, boolean skipped, Throwable thrown) {
        String name = test.getMethodName();
        boolean isTest = name != null && !name.equals("initializationError");
        report.add(test.getClassName(), isTest ? name : "", test.getDisplayName(), skipped, thrown);
        reported = true;
    }

    @Override
    public void testStarted(Description test) {
        reported = false;
    }

    @Override
    public void testFailure(Failure failure) {
        add(failure.getDescription(), false, failure.getException());
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        add(failure.getDescription(), true, null);
    }

    @Override
    public void testFinished(Description test) {
        if (!reported) {
            add(test, false, null);
        }
    }
}
