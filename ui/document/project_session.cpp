#include "ui/document/project_session.h"

#include <algorithm>
#include <utility>

namespace dn::ui {

ProjectSession::~ProjectSession() {
    autoSaver_.blockSignals(true);
    autoSaver_.flush();
}

void ProjectSession::open(const OpenRequest& request) {
    const Project project(request.directory);
    auto lock = std::make_unique<DirectoryLock>(project.directory());
    const ProjectSettings settings = project.readSettings();
    request_ = request;
    lock_ = std::move(lock);
    resetSettings(project, settings);
}

void ProjectSession::close(const Task& task) {
    try {
        autoSaver_.finishMaintenance(task);
    } catch (const std::exception& error) {
        emit statusMessage(
            tr("The project's files will be updated after the next edit: %1").arg(QString::fromUtf8(error.what())));
    }
    try {
        if (project_ && autoSaver_.wasUsed()) Project(*project_).rewriteRetiredClasses(task);
    } catch (const std::exception& error) {
        // The masks decode to the same labels either way, and the next close() resumes the rewrite.
        emit statusMessage(
            tr("Some masks still hold the ids of deleted classes: %1").arg(QString::fromUtf8(error.what())));
    }
    project_.reset();
    lock_.reset();
    currentClass_.reset();
    setSettings({});
}

void ProjectSession::acquireLock(const Project& project) {
    if (!isWritable()) lock_ = std::make_unique<DirectoryLock>(project.directory());
}

void ProjectSession::resetSettings(const Project& project, const ProjectSettings& settings) {
    project_ = project;
    autoSaver_.start(project, settings);
    setSettings(settings);
}

bool ProjectSession::changeSettings(const SettingsChange& change) {
    if (!isWritable()) {
        emit statusMessage(project_ ? tr("The project is read-only, because it is open in another window.")
                                    : tr("Open a folder first."));
        return false;
    }
    ProjectSettings newSettings = settings_;
    try {
        change(newSettings);
    } catch (const Error& error) {
        emit statusMessage(tr("Not changed: %1.").arg(QString::fromUtf8(error.what())));
        return false;
    }
    if (newSettings == settings_) return true;
    autoSaver_.save(newSettings);
    setSettings(newSettings);
    return true;
}

void ProjectSession::setSettings(const ProjectSettings& settings) {
    settings_ = settings;
    const auto previousClass = currentClass_;
    if (!currentClass_ || (*currentClass_ != ignoreId && settings_.findClass(*currentClass_) == nullptr)) {
        const auto firstForegroundClass = std::ranges::find_if(
            settings_.classes, [this](const ClassInfo& info) { return settings_.isObjectClass(info.id); });
        currentClass_ =
            firstForegroundClass == settings_.classes.end() ? std::nullopt : std::optional(firstForegroundClass->id);
    }
    emit settingsChanged();
    if (currentClass_ != previousClass) emit currentClassChanged();
}

void ProjectSession::restoreMissingSettingsFile() {
    if (isWritable() && project_->isSettingsFileMissing()) autoSaver_.save(settings_);
}

void ProjectSession::setModelDecodeOptions(const DecodeOptions& decodeOptions) {
    modelDecodeOptions_ = decodeOptions;
    if (!settings_.model.empty() && decodeOptions.intensity.empty() && !settings_.decodeOptions.intensity.empty()) {
        emit statusMessage(
            tr("This model stores no 16-bit range, so it is given the project's. Training again stores it."));
    }
    emit modelDecodeOptionsChanged();
}

bool ProjectSession::storeMeasuredIntensity(const IntensityRanges& measuredIntensity) {
    if (measuredIntensity.empty() || !settings_.decodeOptions.intensity.empty()) return false;
    settings_.decodeOptions.intensity = measuredIntensity;
    autoSaver_.saveWithNextEdit(settings_);
    return true;
}

void ProjectSession::setDatasetLabels(const std::shared_ptr<const DatasetLabels>& labels) {
    if (!project_) return;
    project_->setDatasetLabels(labels);
    if (!labels || labels->settings == settings_) return;
    autoSaver_.saveWithNextEdit(labels->settings);
    setSettings(labels->settings);
}

void ProjectSession::selectClass(ClassId id) {
    if (id != ignoreId && settings_.findClass(id) == nullptr) return;
    if (std::exchange(currentClass_, id) != id) emit currentClassChanged();
    emit classSelected(id);
}

}  // namespace dn::ui
