#pragma once

#include <QObject>
#include <functional>

#include "core/platform/directory_lock.h"
#include "ui/document/auto_saver.h"
#include "ui/document/open_request.h"

namespace dn::ui {

/// The open project: its lock, its settings and the class that is selected in them. Workspace opens and closes it.
class ProjectSession : public QObject {
    Q_OBJECT

public:
    using SettingsChange = std::function<void(ProjectSettings&)>;

    ~ProjectSession() override;

    const OpenRequest& request() const { return request_; }

    /// Null if no project is open.
    const Project* project() const { return project_ ? &*project_ : nullptr; }

    /// False while another window holds the project lock.
    bool isWritable() const { return lock_ && lock_->isHeld(); }

    AutoSaver& autoSaver() { return autoSaver_; }

    const ProjectSettings& settings() const { return settings_; }

    /// Applies and saves `change`, without an undo step. If it throws Error, reports the error and returns false.
    bool changeSettings(const SettingsChange& change);

    /// If project.json was deleted, schedules saving the in-memory settings, which are the last copy of the classes.
    void restoreMissingSettingsFile();

    /// The effective decode options: the project's, with the active model's intensity range if it has one.
    DecodeOptions decodeOptions() const { return settings_.decodeOptions.withModelIntensity(modelDecodeOptions_); }
    const DecodeOptions& modelDecodeOptions() const { return modelDecodeOptions_; }
    void setModelDecodeOptions(const DecodeOptions& decodeOptions);

    /// Makes `measuredIntensity` the project's intensity range, to be saved with the next edit. Emits no signal.
    /// Returns false if `measuredIntensity` is empty or the project already has a range.
    bool storeMeasuredIntensity(const IntensityRanges& measuredIntensity);

    /// Makes the project read the labels of `labels`, which may be null, and adopts its classes. They are saved with
    /// the next edit.
    void setDatasetLabels(const std::shared_ptr<const DatasetLabels>& labels);

    /// The class that the tools paint, which may be `ignoreId`. Nullopt until the project has a class to select.
    std::optional<ClassId> currentClass() const { return currentClass_; }
    void selectClass(ClassId id);

signals:
    void settingsChanged();
    void modelDecodeOptionsChanged();
    void currentClassChanged();
    /// The user selected a class, which may already be the current one.
    void classSelected(dn::ClassId id);
    void statusMessage(const QString& text);

private:
    friend class Workspace;

    /// Throws Error.
    void open(const OpenRequest& request);
    void close(const Task& task);

    /// Tries to acquire the lock if it is not held. Throws Error.
    void acquireLock(const Project& project);
    void releaseLock() { lock_.reset(); }

    /// Uses `settings`, which were read from `project`, and discards the pending writes. Throws Error.
    void resetSettings(const Project& project, const ProjectSettings& settings);
    void setSettings(const ProjectSettings& settings);

    OpenRequest request_;
    std::optional<Project> project_;
    std::unique_ptr<DirectoryLock> lock_;
    ProjectSettings settings_;
    DecodeOptions modelDecodeOptions_;
    std::optional<ClassId> currentClass_;
    AutoSaver autoSaver_;
};

}  // namespace dn::ui
