// Tells the judge of each of Catch2's test cases. Before this file comes the line by which the tests include Catch2.
#ifdef CATCH_TEST_MACROS_HPP_INCLUDED
#include <catch2/catch_test_case_info.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
#define OJGRADE_CATCH_3
#elif defined(CATCH_AMALGAMATED_HPP_INCLUDED)
#define OJGRADE_CATCH_3
#endif

#include "report.hpp"

namespace {

#ifdef OJGRADE_CATCH_3
using Base = Catch::EventListenerBase;
using Heard = void;
#else
using Base = Catch::TestEventListenerBase;
using Heard = bool;
#endif

struct OjgradeListener : Base {
    using Base::Base;
    std::string message;
    const char *failure = "failed";
    bool has_crashed = false;

    void testCaseStarting(const Catch::TestCaseInfo &test) override {
        Base::testCaseStarting(test);
        std::string selector;
        for (char one : test.name) {
            selector += std::string(std::string("\\,[]*~\"-").find(one) == std::string::npos ? "" : "\\") + one;
        }
        message.clear();
        judge.ready("");
        judge.start(std::string(test.className), test.name, selector);
    }

    Heard assertionEnded(const Catch::AssertionStats &stats) override {
        const Catch::AssertionResult &result = stats.assertionResult;
        has_crashed |= result.getResultType() == Catch::ResultWas::FatalErrorCondition;
        if (!result.isOk() && message.empty()) {
            failure = result.getResultType() == Catch::ResultWas::ThrewException ? "error" : "failed";
            message = result.hasExpression() ? result.getExpressionInMacro() + "\n" : "";
            message += result.hasExpandedExpression() ? "which is " + result.getExpandedExpression() + "\n" : "";
            for (const Catch::MessageInfo &info : stats.infoMessages) {
                message += info.message + "\n";
            }
            message += "at " + std::string(result.getSourceInfo().file) + ":" + std::to_string(result.getSourceInfo().line);
        }
        return static_cast<Heard>(true);
    }

    // After a signal Catch2 ends the test and the run, but the judge has to see that crash for itself.
    void testCaseEnded(const Catch::TestCaseStats &stats) override {
        const Catch::Counts &counts = stats.totals.testCases;
        if (!has_crashed) {
            judge.end(counts.failed ? failure : counts.passed || counts.failedButOk ? "passed" : "skipped", message);
        }
        Base::testCaseEnded(stats);
    }

    void testRunEnded(const Catch::TestRunStats &stats) override {
        if (!has_crashed) {
            judge.done();
        }
        Base::testRunEnded(stats);
    }
};

}  // namespace

CATCH_REGISTER_LISTENER(OjgradeListener)
