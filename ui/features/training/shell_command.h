#pragma once

#include <QRegularExpression>
#include <QStringList>
#include <string>
#include <vector>

namespace dn::ui {

/// Returns the `deconvnet` command line for `arguments`, quoted so that a POSIX shell reads each one literally.
inline QString formatShellCommand(const std::vector<std::string>& arguments) {
    static const QRegularExpression unquotedPattern(QRegularExpression::anchoredPattern("[A-Za-z0-9_./:,+-]+"));
    QStringList words{"deconvnet"};
    for (const std::string& argument : arguments) {
        QString word = QString::fromStdString(argument);
        words << (unquotedPattern.match(word).hasMatch() ? word : QString('\'' + word.replace('\'', R"('\'')") + '\''));
    }
    return words.join(' ');
}

}  // namespace dn::ui
