package ojgrade;

import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs tests with JUnit 4. The arguments are the classes that may hold some. */
public final class OjgradeJunit4 extends RunListener {
    private final OjgradeReport report;
    /** A class may also be part of another's suite. */
    private final Set<Description> run = new HashSet<>();
    private final Map<Description, Failure> failures = new HashMap<>();
    private Description open;
    private boolean skipped;

    private OjgradeJunit4(OjgradeReport report) {
        this.report = report;
    }

    public static void main(String[] classes) throws Exception {
        OjgradeJunit4 listener = new OjgradeJunit4(new OjgradeReport());
        JUnitCore core = new JUnitCore();
        core.addListener(listener);
        for (Class<?> type : OjgradeReport.classes(classes)) {
            if (holdsTests(type)) {
                listener.runClass(type, core);
            }
        }
        listener.report.done();
    }

    private void runClass(Class<?> type, JUnitCore core) {
        Runner runner = Request.aClass(type).getRunner();
        Filter wanted = new Wanted();
        try {
            if (wanted.shouldRun(runner.getDescription())) {
                wanted.apply(runner);
                report.ready(type.getName());
                core.run(runner);
                report.ready("");
            }
        } catch (NoTestsRemainException none) {
            return;
        }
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

    private static boolean isTest(Description test) {
        return test.getMethodName() != null && !test.getMethodName().equals("initializationError");
    }

    private final class Wanted extends Filter {
        @Override
        public boolean shouldRun(Description test) {
            for (Description child : test.getChildren()) {
                if (shouldRun(child)) {
                    return true;
                }
            }
            boolean isAsked = report.only.isEmpty() || report.only.contains(OjgradeReport.selector(test.getDisplayName()));
            return test.isTest() && !run.contains(test) && (isAsked || !isTest(test));
        }

        @Override
        public String describe() {
            return "the wanted tests";
        }
    }

    @Override
    public void testStarted(Description test) {
        if (isTest(test)) {
            open = test;
            skipped = false;
            run.add(test);
            report.ready(test.getClassName());
            report.start(test.getClassName(), test.getMethodName(), test.getDisplayName());
        }
    }

    @Override
    public void testFailure(Failure failure) {
        if (open == null) {
            report.fault(failure.getDescription().getClassName(), false, failure.getException());
        } else {
            failures.putIfAbsent(open, failure);
        }
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        skipped = true;
        if (open == null) {
            report.fault(failure.getDescription().getClassName(), true, null);
        }
    }

    @Override
    public void testFinished(Description test) {
        if (open != null) {
            Failure failure = failures.remove(open);
            open = null;
            report.end(skipped, failure == null ? null : failure.getException());
        }
    }
}
