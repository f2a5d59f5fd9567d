package ojgrade;

import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs tests on the JUnit 5 platform. The arguments are the classes that may hold some. */
public final class OjgradeJunit5 implements TestExecutionListener {
    private final OjgradeReport report;
    private TestPlan plan;

    private OjgradeJunit5(OjgradeReport report) {
        this.report = report;
    }

    public static void main(String[] classes) throws Exception {
        OjgradeReport report = new OjgradeReport();
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        request.configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
        for (String selector : report.only) {
            request.selectors(DiscoverySelectors.selectUniqueId(selector));
        }
        for (Class<?> type : OjgradeReport.classes(report.only.isEmpty() ? classes : new String[0])) {
            request.selectors(DiscoverySelectors.selectClass(type));
        }
        LauncherFactory.create().execute(request.build(), new OjgradeJunit5(report));
        report.done();
    }

    @Override
    public void testPlanExecutionStarted(TestPlan started) {
        plan = started;
    }

    /** The class that it runs in, which for an inherited method is not the one that declares it. */
    private String owner(TestIdentifier test) {
        Object source = test.getSource().orElse(null);
        if (source instanceof ClassSource) {
            return ((ClassSource) source).getClassName();
        }
        TestIdentifier parent = plan.getParent(test).orElse(null);
        return source instanceof MethodSource ? ((MethodSource) source).getClassName() : parent == null ? "" : owner(parent);
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        if (test.getParentId().isPresent()) {
            report.ready(owner(test));
        }
        if (test.isTest()) {
            report.start(owner(test), test.getLegacyReportingName().replace("()", ""), test.getUniqueId());
        }
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        boolean skipped = result.getStatus() == TestExecutionResult.Status.ABORTED;
        Throwable thrown = result.getThrowable().orElse(null);
        if (test.isTest()) {
            report.end(skipped, thrown);
        } else if (thrown != null) {
            // The failure of a method that makes tests costs only those that it did not make.
            boolean isMethod = test.getSource().orElse(null) instanceof MethodSource;
            report.fault(isMethod ? test.getUniqueId() : owner(test), skipped, thrown);
        }
    }
}
