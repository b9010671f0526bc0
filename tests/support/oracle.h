#pragma once

#include <QByteArray>
#include <QString>
#include <QStringList>
#include <filesystem>

namespace dn::test {

/// Returns the Python interpreter with tests/reference/requirements.txt installed: $DECONVNET_PYTHON if set, otherwise
/// the CMake variable of that name.
std::filesystem::path getOraclePythonPath();

struct OracleResult {
    bool ok = false;
    QByteArray standardOutput;
    QByteArray standardError;
};

/// Runs `script` from tests/reference and waits for it to exit.
OracleResult runOracle(const QString& script, const QStringList& arguments);

}  // namespace dn::test

#define DN_NEEDS_ORACLE()                                          \
    if (!std::filesystem::exists(dn::test::getOraclePythonPath())) \
    QSKIP(                                                         \
        "needs the Python oracles, which ./run test "              \
        "installs")

/// Runs `script`, and fails the test with its stdout and stderr unless it exits with status 0.
#define DN_RUN_ORACLE(script, ...)                                                           \
    do {                                                                                     \
        const auto oracleResult = dn::test::runOracle(script, {__VA_ARGS__});                \
        QVERIFY2(oracleResult.ok, oracleResult.standardOutput + oracleResult.standardError); \
    } while (false)
