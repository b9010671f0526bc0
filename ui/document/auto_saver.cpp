#include "ui/document/auto_saver.h"

namespace dn::ui {
namespace {

/// Whether a snapshot takes little longer than syncing the changes, so that the label maps can always be current.
bool isSnapshotCheap(const Revision& revision) {
    constexpr std::int64_t maxPixels = 4'000'000;
    constexpr RecordId maxObjectCount = 2000;
    return revision.size().area() <= maxPixels && revision.nextObjectId <= maxObjectCount;
}

}  // namespace

AutoSaver::AutoSaver() {
    retryTimer_.setSingleShot(true);
    retryTimer_.setInterval(2000);
    connect(&retryTimer_, &QTimer::timeout, this, &AutoSaver::scheduleWrite);
    snapshotTimer_.setSingleShot(true);
    snapshotTimer_.setInterval(3000);
    connect(&snapshotTimer_, &QTimer::timeout, this, &AutoSaver::scheduleSnapshots);
}

void AutoSaver::start(const Project& project, const ProjectSettings& settings) {
    discard();
    overwriteGuard_.emplace(project);
    const std::scoped_lock lock(mutex_);
    pending_ = {std::make_shared<ProjectSettings>(settings)};
    wasUsed_ = hasDeferredSettings_ = false;
}

void AutoSaver::save(const ProjectSettings& settings) {
    {
        const std::scoped_lock lock(mutex_);
        pending_.settings = std::make_shared<ProjectSettings>(settings);
        pending_.settingsChanged = true;
    }
    scheduleWrite();
}

void AutoSaver::saveWithNextEdit(const ProjectSettings& settings) {
    const std::scoped_lock lock(mutex_);
    pending_.settings = std::make_shared<ProjectSettings>(settings);
    hasDeferredSettings_ = true;
}

void AutoSaver::save(const std::string& name, const LabelState& state) {
    {
        const std::scoped_lock lock(mutex_);
        if (std::exchange(hasDeferredSettings_, false)) pending_.settingsChanged = true;
        pending_.images[name] = std::make_shared<LabelState>(state);
    }
    snapshotTimer_.start();
    scheduleWrite();
}

bool AutoSaver::flush() {
    scheduleSnapshots();
    jobRunner_.waitForJobs();
    reportResults();
    return isFullySaved();
}

void AutoSaver::discard() {
    retryTimer_.stop();
    snapshotTimer_.stop();
    jobRunner_.cancelJobs();
    jobRunner_.waitForJobs();
    stopMaintenance();
    hasWritten_ = false;
    maintenanceState_ = MaintenanceState::notStarted;
    {
        const std::scoped_lock lock(mutex_);
        pending_ = {pending_.settings};
    }
    emit stateChanged();
}

void AutoSaver::startMaintenance() {
    if (!overwriteGuard_ || !hasWritten_ || maintenanceState_ != MaintenanceState::notStarted) return;
    maintenanceState_ = MaintenanceState::started;
    maintenanceRunner_.enqueueJob(
        [this, &guard = *overwriteGuard_](const Task& task) {
            guard.runMaintenance(task);
            maintenanceState_ = MaintenanceState::finished;
            return JobRunner::Callback();
        },
        [](const QString&) {});  // finishMaintenance() retries, and reports the error.
}

void AutoSaver::stopMaintenance() {
    maintenanceRunner_.cancelJobs();
    maintenanceRunner_.waitForJobs();
}

void AutoSaver::finishMaintenance(const Task& task) {
    stopMaintenance();
    const bool isUnfinished = maintenanceState_.exchange(MaintenanceState::finished) == MaintenanceState::started;
    if (overwriteGuard_ && isUnfinished) overwriteGuard_->runMaintenance(task);
}

void AutoSaver::saveCopy(const std::filesystem::path& directory) const {
    if (Project::exists(directory))
        throw Error(directory, tr("the directory already contains a project").toStdString());
    const PendingWrites pending = copyPendingWrites();
    const Project copy(directory);
    ProjectSettings settings = *pending.settings;
    settings.datasetClasses.reset();
    copy.writeSettings(settings);
    for (const auto& [name, state] : pending.images)
        copy.writeAnnotation(name, state->revision.buildAnnotation(), settings.classes, state->storedBase.fingerprint);
}

bool AutoSaver::isFullySaved() const {
    const std::scoped_lock lock(mutex_);
    return !pending_.settingsChanged && pending_.images.empty();
}

QString AutoSaver::lastError() const {
    const std::scoped_lock lock(mutex_);
    return pending_.lastError;
}

bool AutoSaver::hasSaveError(const std::string& name) const {
    const std::scoped_lock lock(mutex_);
    return !pending_.lastError.isEmpty() && pending_.images.contains(name);
}

AutoSaver::PendingWrites AutoSaver::copyPendingWrites() const {
    const std::scoped_lock lock(mutex_);
    return pending_;
}

void AutoSaver::scheduleWrite() {
    wasUsed_ = true;
    // One job writes everything that is pending, so jobs that have not started are redundant.
    jobRunner_.cancelJobs();
    jobRunner_.enqueueJob(
        [this](const Task&) {
            writePending();
            return [this] { reportResults(); };
        },
        [this](const QString&) { reportResults(); });
    emit stateChanged();
}

void AutoSaver::scheduleSnapshots() {
    snapshotTimer_.stop();
    {
        const std::scoped_lock lock(mutex_);
        if (!pending_.settingsChanged && pending_.images.empty() && pending_.staleImages.empty()) return;
        pending_.shouldWriteSnapshots = true;
    }
    scheduleWrite();
}

void AutoSaver::reportResults() {
    QStringList notices;
    {
        const std::scoped_lock lock(mutex_);
        notices.swap(notices_);
    }
    if (!lastError().isEmpty()) retryTimer_.start();
    startMaintenance();
    emit stateChanged();
    if (!notices.empty()) emit conflictBackedUp(notices.join("\n\n"));
}

void AutoSaver::writePending() {
    PendingWrites pending;
    {
        const std::scoped_lock lock(mutex_);
        pending = pending_;
        pending_.shouldWriteSnapshots = false;
    }
    if (pending.shouldWriteSnapshots) pending.images.merge(pending.staleImages);
    if (!overwriteGuard_ || (!pending.settingsChanged && pending.images.empty())) return;
    const Task task{.onNotice = [this](const Message& notice) {
        const std::scoped_lock lock(mutex_);
        notices_ << QString::fromStdString(notice.text());
    }};
    QString errorMessage;
    const auto tryWrite = [&errorMessage](const auto& write) {
        try {
            write();
            return true;
        } catch (const std::exception& error) {
            errorMessage = QString::fromUtf8(error.what());
            return false;
        }
    };

    // Write the settings first: a mask must not be on disk before the classes that it uses.
    const bool settingsWritten = tryWrite([&] {
        if (pending.settingsChanged) {
            overwriteGuard_->writeSettings(*pending.settings, task);
        } else {
            overwriteGuard_->ensureSettings(*pending.settings, task);
        }
        const std::scoped_lock lock(mutex_);
        if (pending_.settings == pending.settings) pending_.settingsChanged = false;
    });
    for (const auto& [name, state] : pending.images) {
        if (settingsWritten) tryWrite([&] { writeImage(*overwriteGuard_, name, state, pending, task); });
    }
    const std::scoped_lock lock(mutex_);
    pending_.lastError = errorMessage;
    if (errorMessage.isEmpty()) hasWritten_ = true;
    if (!errorMessage.isEmpty()) {
        // The label maps are retried, and reported, like any other unsaved change.
        pending_.images.merge(pending_.staleImages);
        pending_.staleImages.clear();
        pending_.shouldWriteSnapshots = true;
    }
}

void AutoSaver::writeImage(OverwriteGuard& guard, const std::string& name,
                           const std::shared_ptr<const LabelState>& state, const PendingWrites& pending,
                           const Task& task) {
    using enum OverwriteGuard::WriteMode;
    const auto mode = pending.shouldWriteSnapshots || isSnapshotCheap(state->revision) ? snapshot : changesIfPossible;
    const bool isStale =
        guard.writeRevision(name, state->revision, state->storedBase, pending.settings->classes, mode, task);
    const std::scoped_lock lock(mutex_);
    if (const auto entry = pending_.images.find(name); entry != pending_.images.end() && entry->second == state)
        pending_.images.erase(entry);
    pending_.staleImages.erase(name);
    if (isStale) pending_.staleImages.emplace(name, state);
}

}  // namespace dn::ui
