#pragma once

#include <QCoreApplication>
#include <filesystem>
#include <functional>
#include <vector>

class QFileDialog;
class QWidget;

namespace dn::ui {

/// The GUI's side of OutputPolicy: a confirmation takes the place of --overwrite.
class OutputConfirmation {
    Q_DECLARE_TR_FUNCTIONS(OutputConfirmation)

public:
    /// Makes a file dialog select a file to save, and turns off its own confirmation: a native dialog confirms the
    /// name as typed, before the default suffix is appended.
    static void prepareSaveDialog(QFileDialog& dialog);

    /// Calls `write` at once for a new file, and after a confirmation for an existing one; its argument tells which.
    /// Shows a warning instead if `file` is one of `inputs`, or not a regular file. Does not block.
    static void confirmWrite(QWidget* parent, const std::filesystem::path& file,
                             const std::vector<std::filesystem::path>& inputs,
                             const std::function<void(bool overwrite)>& write);
};

}  // namespace dn::ui
