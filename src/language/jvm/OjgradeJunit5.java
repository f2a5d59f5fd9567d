import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs tests on the JUnit 5 platform. The arguments are the classes that may hold some. */
public final class OjgradeJunit5 implements TestExecutionListener {
    private final OjgradeReport report = new OjgradeReport();

    public static void main(String[] classes) throws Exception {
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        if (OjgradeReport.WANTED != null) {
            request.selectors(DiscoverySelectors.selectUniqueId(OjgradeReport.WANTED));
        } else {
            for (String name : classes) {
                request.selectors(DiscoverySelectors.selectClass(name));
            }
        }
        OjgradeJunit5 listener = new OjgradeJunit5();
        LauncherFactory.create().execute(request.build(), listener);
        listener.report.writeAndExit();
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (!test.isTest() && result.getStatus() != TestExecutionResult.Status.FAILED) {
            return;
        }
        Object source = test.getSource().orElse(null);
        String owner = source instanceof MethodSource ? ((MethodSource) source).getClassName() : "";
        String name = test.isTest() ? test.getLegacyReportingName().replace("()", "") : "";
        boolean skipped = result.getStatus() == TestExecutionResult.Status.ABORTED;
        report.add(owner, name, test.getUniqueId(), skipped, result.getThrowable().orElse(null));
    }
}
