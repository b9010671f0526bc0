#pragma once

#include <QObject>
#include <QTimer>
#include <atomic>
#include <map>
#include <mutex>

#include "ui/common/job_runner.h"
#include "ui/document/image_contents.h"

namespace dn::ui {

/// Writes a project's changes on a worker thread as they occur. A failed write stays pending, and is retried until it
/// succeeds or is discarded. An edit of a large image is saved as its changes only; the label maps follow when no edit
/// has come for a moment, and on flush(). The first successful write starts maintainProject in the background.
class AutoSaver : public QObject {
    Q_OBJECT

public:
    AutoSaver();

    /// Discards all pending writes and switches to `project`. Throws Error.
    void start(const Project& project, const ProjectSettings& settings);

    void save(const ProjectSettings& settings);
    void save(const std::string& name, const LabelState& state);

    /// Defers the write until the next edit. For settings that change automatically, since browsing must not write
    /// files.
    void saveWithNextEdit(const ProjectSettings& settings);

    /// Blocks until every pending write has succeeded or failed again. Returns isFullySaved().
    bool flush();
    void discard();

    /// Completes the maintenance on the calling thread. After a failure or Cancelled, the next session resumes it.
    void finishMaintenance(const Task& task);

    /// Writes the unsaved changes as a new project in `directory`. Throws Error.
    void saveCopy(const std::filesystem::path& directory) const;

    bool isFullySaved() const;

    /// Whether any write was scheduled since start().
    bool wasUsed() const { return wasUsed_; }

    /// The error message of the last write attempt; empty if it succeeded.
    QString lastError() const;
    bool hasSaveError(const std::string& name) const;

signals:
    void stateChanged();
    /// Another program had changed a file, and a backup of its version was made before overwriting it.
    void conflictBackedUp(const QString& message);

private:
    enum class MaintenanceState : std::uint8_t { notStarted, started, finished };

    struct PendingWrites {
        std::shared_ptr<const ProjectSettings> settings;
        bool settingsChanged = false;
        std::map<std::string, std::shared_ptr<const LabelState>> images;
        /// The images that are saved, but whose label maps are stale.
        std::map<std::string, std::shared_ptr<const LabelState>> staleImages;
        bool shouldWriteSnapshots = false;
        QString lastError;
    };

    PendingWrites copyPendingWrites() const;
    void scheduleWrite();
    void scheduleSnapshots();
    void writePending();
    void writeImage(OverwriteGuard& guard, const std::string& name, const std::shared_ptr<const LabelState>& state,
                    const PendingWrites& pending, const Task& task);
    void reportResults();
    void startMaintenance();
    void stopMaintenance();

    mutable std::mutex mutex_;
    PendingWrites pending_;
    QStringList notices_;
    std::optional<OverwriteGuard> overwriteGuard_;  ///< Accessed only by the worker threads while they run.
    std::atomic<bool> hasWritten_ = false;
    std::atomic<MaintenanceState> maintenanceState_ = MaintenanceState::notStarted;
    bool wasUsed_ = false;
    bool hasDeferredSettings_ = false;
    QTimer retryTimer_;
    QTimer snapshotTimer_;
    JobRunner jobRunner_;
    JobRunner maintenanceRunner_;
};

}  // namespace dn::ui
