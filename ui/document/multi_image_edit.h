#pragma once

#include "ui/document/workspace.h"

namespace dn::ui {

/// Edits several images as one undoable step: undoing or redoing it in any of them does so in all. The images need not
/// be loaded.
class MultiImageEdit : public QObject {
    Q_OBJECT

public:
    /// Returns the change for one image, which may be empty. It runs on a worker thread, and may throw Error.
    using ChangeFunction = std::function<LabelChange(const std::string& name, const LabelLayers&, const Task&)>;

    explicit MultiImageEdit(Workspace& workspace);

    /// Computes the changes in the background, and applies them together. An image that cannot be read, or that is
    /// edited meanwhile, is left out and reported. Closing or reloading the project cancels the edit.
    void start(const QString& text, const std::vector<std::string>& names, ChangeFunction computeChange);

    /// For progress, and for cancellation, which applies nothing.
    JobRunner& jobRunner() { return jobRunner_; }

signals:
    void finished(int changedImageCount, const QStringList& problems);

private:
    struct ImageChange {
        std::string name;
        std::optional<LabelState> state;  ///< The state that `change` was computed for.
        LabelChange change;
    };

    void apply(const QString& text, std::vector<ImageChange>& changes, QStringList problems);

    Workspace& workspace_;
    JobRunner jobRunner_;
};

}  // namespace dn::ui
