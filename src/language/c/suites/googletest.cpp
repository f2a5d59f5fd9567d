// Tells the judge of each of GoogleTest's tests.
#include <gtest/gtest.h>

#include "report.hpp"

namespace {

// An exception is reported without a place.
const char *outcome_of(const testing::TestResult &result, std::string &message) {
    const char *outcome = result.Failed() ? "failed" : result.Skipped() ? "skipped" : "passed";
    for (int index = 0; index < result.total_part_count() && message.empty(); ++index) {
        const testing::TestPartResult &part = result.GetTestPartResult(index);
        if (part.failed() && part.file_name()) {
            message = part.message() + ("\nat " + std::string(part.file_name())) + ":" + std::to_string(part.line_number());
        } else if (part.failed()) {
            message = part.message();
            outcome = "error";
        }
    }
    return outcome;
}

void report_shared(const std::string &owner, const testing::TestResult &result) {
    std::string message;
    const char *outcome = outcome_of(result, message);
    if (result.Failed()) {
        judge.fault(owner, outcome, message);
    }
}

struct Listener : testing::EmptyTestEventListener {
    void OnTestSuiteStart(const testing::TestSuite &suite) override { judge.ready(suite.name()); }

    void OnTestStart(const testing::TestInfo &test) override {
        judge.ready(test.test_suite_name());
        judge.start(test.test_suite_name(), test.name(), test.test_suite_name() + ("." + std::string(test.name())));
    }

    void OnTestEnd(const testing::TestInfo &test) override {
        std::string message;
        const char *outcome = outcome_of(*test.result(), message);
        judge.end(outcome, message);
    }

    void OnTestSuiteEnd(const testing::TestSuite &suite) override {
        report_shared(suite.name(), suite.ad_hoc_test_result());
        judge.ready("");
    }

    void OnTestProgramEnd(const testing::UnitTest &all) override {
        report_shared("", all.ad_hoc_test_result());
        judge.done();
    }
};

struct Listening {
    Listening() {
        testing::TestEventListeners &listeners = testing::UnitTest::GetInstance()->listeners();
        delete listeners.Release(listeners.default_result_printer());
        listeners.Append(new Listener);
    }
} listening;

}  // namespace
