#include "tests/support/suite.h"

#include <QCoreApplication>
#include <vector>

namespace dn::test {
namespace {

std::vector<SuiteFactory>& getSuiteFactories() {
    static std::vector<SuiteFactory> registry;
    return registry;
}

}  // namespace

bool registerSuite(SuiteFactory factory) noexcept {
    getSuiteFactories().push_back(factory);
    return true;
}

int runSuites(int argc, char** argv) {
    QStringList arguments(argv, argv + argc);
    const QString classFilter = arguments.size() > 1 && !arguments[1].startsWith('-') ? arguments.takeAt(1) : QString();
    arguments << "-nocrashhandler";      // Qt's can loop forever and hide sanitizer reports.
    arguments << "-maxwarnings" << "0";  // Qt Test drops all messages past the limit.
    int suiteCount = 0;
    int failureCount = 0;
    for (const SuiteFactory factory : getSuiteFactories()) {
        const auto suite = factory();
        if (!classFilter.isEmpty() && !QString(suite->metaObject()->className()).endsWith(classFilter)) continue;
        ++suiteCount;
        failureCount += QTest::qExec(suite.get(), arguments);
    }
    return suiteCount > 0 && failureCount == 0 ? 0 : 1;
}

}  // namespace dn::test
