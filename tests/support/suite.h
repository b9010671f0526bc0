#pragma once

#include <QObject>
#include <QtTest/QTest>
#include <memory>

namespace dn::test {

using SuiteFactory = std::unique_ptr<QObject> (*)();

bool registerSuite(SuiteFactory factory) noexcept;

/// Runs every registered test class, or only the one named by the first argument. The remaining arguments go to Qt
/// Test.
int runSuites(int argc, char** argv);

}  // namespace dn::test

/// Registers a Qt Test class with the test executable.
#define DN_TEST(Class)             \
    const bool registered##Class = \
        dn::test::registerSuite([]() -> std::unique_ptr<QObject> { return std::make_unique<Class>(); })

/// Defines main(). `Application` is QCoreApplication or QApplication.
#define DN_TEST_MAIN(Application)                  \
    int main(int argc, char** argv) {              \
        const Application application(argc, argv); \
        return dn::test::runSuites(argc, argv);    \
    }
