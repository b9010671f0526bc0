#include "tests/support/oracle.h"

#include <QProcess>

#include "tests/support/paths.h"

namespace dn::test {

std::filesystem::path getOraclePythonPath() {
    return qEnvironmentVariable("DECONVNET_PYTHON", DECONVNET_PYTHON).toStdString();
}

OracleResult runOracle(const QString& script, const QStringList& arguments) {
    const QString directory = QString::fromStdString((getSourceDirectory() / "tests" / "reference").string());
    // Without a bytecode cache, each script spends most of its time compiling PyTorch's modules.
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.remove("PYTHONDONTWRITEBYTECODE");
    environment.insert("PYTHONPYCACHEPREFIX", DECONVNET_PYTHON_BYTECODE_DIR);
    QProcess python;
    python.setProcessEnvironment(environment);
    python.start(QString::fromStdString(getOraclePythonPath().string()),
                 QStringList{directory + '/' + script} + arguments);
    if (!python.waitForFinished(-1)) return {false, {}, python.errorString().toUtf8()};
    return {python.exitStatus() == QProcess::NormalExit && python.exitCode() == 0, python.readAllStandardOutput(),
            python.readAllStandardError()};
}

}  // namespace dn::test
