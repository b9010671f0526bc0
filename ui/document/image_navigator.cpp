#include "ui/document/image_navigator.h"

#include <QTimer>

#include "core/io/pages.h"
#include "core/platform/qt_path.h"
#include "ui/common/async_release.h"
#include "ui/document/image_scan.h"

namespace dn::ui {
namespace {

// Above these pixel counts, keeping an adjacent image in memory costs more than the faster navigation is worth.
constexpr std::int64_t maxPrefetchPixels = 64'000'000;
constexpr std::int64_t maxRetainedPixels = 12'000'000;

using Records = std::map<std::string, ImageRecord>;

Records findChangedRecords(const Records& before, Records after) {
    for (const auto& [name, record] : before) {
        const auto entry = after.try_emplace(name).first;
        const ImageRecord& other = entry->second;
        if (record.status == other.status && record.hasApprovedBoxes == other.hasApprovedBoxes &&
            record.prediction.has_value() == other.prediction.has_value())
            after.erase(entry);
    }
    return after;
}

}  // namespace

ImageNavigator::ImageNavigator(ProjectSession& session) : session_(session) {
    connect(&session, &ProjectSession::settingsChanged, this, &ImageNavigator::scheduleDecodeOptionsUpdate);
    connect(&session, &ProjectSession::settingsChanged, this, [this] {
        if (document_ != nullptr) document_->updateHiddenClasses(session_.settings());
    });
    connect(&session, &ProjectSession::modelDecodeOptionsChanged, this, &ImageNavigator::applyDecodeOptions);
    connect(&documents_, &DocumentCache::created, this, &ImageNavigator::connectDocument);
    connect(&documents_, &DocumentCache::loaded, this, &ImageNavigator::onDocumentLoaded);
    connect(&documents_, &DocumentCache::failed, this, [this](const std::string& name, const QString& reason) {
        if (name != currentImageName_) return;
        isLoading_ = false;
        setDocument(nullptr);
        emit imageUnavailable(reason);
    });
    connect(&scanRunner_, &JobRunner::failed, this, [this](const QString& reason) {
        isLoading_ = false;
        emit imageUnavailable(reason);
    });
    connect(&scanRunner_, &JobRunner::progressChanged, this,
            [this](const QString& activity, qint64 done, qint64 total) {
                constexpr qint64 itemsPerMessage = 200;
                if (done > 0 && done % itemsPerMessage == 0)
                    emit statusMessage(tr("%1: %L2 of %L3").arg(activity).arg(done).arg(total));
            });
    connect(&verificationRunner_, &JobRunner::failed, this, &ImageNavigator::statusMessage);
}

void ImageNavigator::clearDocuments() {
    for (JobRunner* runner : {&jobRunner_, &scanRunner_, &verificationRunner_}) runner->cancelJobs();
    setDocument(nullptr);
    documents_.clear();
}

void ImageNavigator::clearImages() {
    clearDocuments();
    currentImageName_.clear();
    isLoading_ = false;
    images_.reset({}, {});
    notices_ = {};
    emit noticesChanged();
}

void ImageNavigator::relistImages() { listImages(std::exchange(currentImageName_, {})); }

void ImageNavigator::listImages(const std::string& initialImageName) {
    isLoading_ = true;
    appliedDecodeOptions_ = session_.decodeOptions();
    verificationRunner_.cancelJobs();
    scanRunner_.replaceJobs([this, initialImageName, request = session_.request(),
                             settings = session_.settings()](const JobContext& job) {
        const auto scan = std::make_shared<ImageScan>(ImageScan::scan(request, settings, initialImageName, job.task));
        job.postResult([this, initialImageName, settings, scan] {
            // The dataset's class ids were allocated in the settings that the scan started with.
            if (scan->dataset && settings != session_.settings()) return listImages(initialImageName);
            applyScan(*scan, initialImageName);
        });
    });
}

void ImageNavigator::applyScan(ImageScan& scan, const std::string& initialImageName) {
    session_.setDatasetLabels(scan.dataset ? scan.dataset->labels : nullptr);
    applyMeasuredIntensity(scan.measuredIntensity);
    images_.reset(session_.request().directory, std::move(scan.index));
    images_.setDecodeOptions(session_.decodeOptions());
    notices_ = {scan.nestedProjects, {}, scan.dataset ? scan.dataset->index : nullptr, scan.datasetError};
    emit noticesChanged();
    if (images_.names().size() > scan.imageFiles.size()) reportMultiPageFiles();
    if (images_.names().empty()) {
        isLoading_ = false;
        const QString message =
            scan.nestedProjects.empty()
                ? tr("There are no images in %1\nDrop a folder of images here, or open one from the File menu.")
                : tr("The images in %1 belong to the projects in its subdirectories.\nChoose one with Open Nested "
                     "Project, below the image list.");
        emit imageUnavailable(message.arg(toQString(session_.request().directory)));
    } else {
        showImage(images_.contains(initialImageName) ? initialImageName : images_.getName(0));
    }
    readRecords();
    if (!scan.hasAllPages) listRemainingPages(scan.imageFiles);
}

void ImageNavigator::listRemainingPages(const std::vector<std::string>& files) {
    const auto applyResult = [this](ImageIndex& index) {
        const ImageListModel::ViewOptions viewOptions = images_.viewOptions();
        images_.reset(session_.request().directory, std::move(index));
        images_.setViewOptions(viewOptions);
        reportMultiPageFiles();
        readRecords();
    };
    jobRunner_.enqueueJob(
        [applyResult, files, request = session_.request(),
         pageMode = session_.decodeOptions().pageMode](const Task& task) -> JobRunner::Callback {
            std::vector<std::string> names = listImagesInFiles(request.directory, files, pageMode, task);
            if (names.size() == files.size()) return [] {};
            return [applyResult, index = std::make_shared<ImageIndex>(ImageIndex::fromNames(std::move(names)))] {
                applyResult(*index);
            };
        },
        [this](const QString& reason) { emit statusMessage(reason); });
}

void ImageNavigator::reportMultiPageFiles() {
    if (session_.decodeOptions().pageMode != TiffPageMode::automatic) return;
    emit statusMessage(
        tr("Each page of a TIFF is listed as an image. If they are channels, say so in Image > Pages and "
           "16-bit Range."));
}

void ImageNavigator::readRecords() {
    const auto applyResult = [this](const std::shared_ptr<const Records>& records) {
        images_.setRecords(*records);
        for (const Document* document : documents_.editedDocuments()) updateImageStatus(*document);
        verifyRecords(records);
    };
    jobRunner_.enqueueJob(
        [applyResult, project = *session_.project()](const Task& task) {
            return [applyResult, records = std::make_shared<const Records>(project.readUnverifiedRecords(task))] {
                applyResult(records);
            };
        },
        [this](const QString& reason) { emit statusMessage(reason); });
}

void ImageNavigator::verifyRecords(const std::shared_ptr<const Records>& unverifiedRecords) {
    verificationRunner_.replaceJobs([this, unverifiedRecords, project = *session_.project()](const JobContext& job) {
        LabelMatches matches = project.matchLabels(job.task);
        Records changes = findChangedRecords(*unverifiedRecords, project.readRecords(matches, job.task));
        job.postResult([this, orphans = std::move(matches.orphans), changes = std::move(changes)] {
            for (const auto& [name, record] : changes) images_.setRecord(name, record);
            for (const Document* document : documents_.editedDocuments()) updateImageStatus(*document);
            if (!changes.empty()) images_.applyFilterAndSort();
            notices_.orphans = orphans;
            emit noticesChanged();
        });
    });
}

void ImageNavigator::updateImageStatus(const Document& document) {
    images_.setStatus(document.name(), document.status(), !document.approvedBoxes().empty());
}

void ImageNavigator::applyMeasuredIntensity(const IntensityRanges& measuredIntensity) {
    if (!session_.storeMeasuredIntensity(measuredIntensity)) return;
    if (appliedDecodeOptions_.intensity.empty()) appliedDecodeOptions_.intensity = measuredIntensity;
    images_.setDecodeOptions(session_.decodeOptions());
}

void ImageNavigator::scheduleDecodeOptionsUpdate() {
    // Deferred, because this may run inside an edit or undo command of a document that applyDecodeOptions() unloads.
    if (session_.decodeOptions() != appliedDecodeOptions_)
        QTimer::singleShot(0, this, &ImageNavigator::applyDecodeOptions);
}

void ImageNavigator::applyDecodeOptions() {
    if (session_.project() == nullptr || session_.decodeOptions() == appliedDecodeOptions_) return;
    // Queued edits need their images loaded, so this runs again when the queue is empty.
    if (std::ranges::any_of(editedDocuments(), &Document::hasQueuedEdits)) return;
    const bool pageModeChanged =
        std::exchange(appliedDecodeOptions_, session_.decodeOptions()).pageMode != session_.decodeOptions().pageMode;
    setDocument(nullptr);
    documents_.unloadAll();
    images_.setDecodeOptions(session_.decodeOptions());
    const std::string name = std::exchange(currentImageName_, {});
    // listImages() also measures the intensity range.
    if (pageModeChanged || session_.settings().decodeOptions.intensity.empty()) {
        jobRunner_.cancelJobs();
        listImages(name);
    } else {
        showImage(name);
    }
}

void ImageNavigator::showImage(const std::string& name) {
    if (session_.project() == nullptr || name == currentImageName_ || !images_.contains(name)) return;
    currentImageName_ = name;
    isLoading_ = true;
    Document* document = documents_.find(name);
    if (document != nullptr && document->isLoaded()) {
        onDocumentLoaded(document);
    } else {
        documents_.load(*session_.project(), name, session_.decodeOptions());
    }
    emit currentImageNameChanged();
}

bool ImageNavigator::advanceImage(int rowOffset) {
    const int currentRow = images_.findRow(currentImageName_);
    const int row = currentRow < 0 ? 0 : currentRow + rowOffset;
    if (row < 0 || row >= images_.rowCount()) return false;
    navigationDirection_ = rowOffset < 0 ? -1 : 1;
    showImage(images_.getName(row));
    return true;
}

void ImageNavigator::onDocumentLoaded(Document* document) {
    applyMeasuredIntensity(document->measuredIntensity());
    if (document->name() != currentImageName_) {
        emit nextImageReady(document->image());
        return;
    }
    isLoading_ = false;
    const bool keepPrevious = document_ != nullptr && document_->size().area() <= maxRetainedPixels;
    const std::string previousName = keepPrevious ? document_->name() : std::string();
    if (isLabeled(images_.record(currentImageName_).status) && !isLabeled(document->status()) &&
        !verificationRunner_.isBusy()) {
        emit statusMessage(tr("Another program has removed the labels in %1")
                               .arg(toQString(session_.project()->storedLabelFiles(currentImageName_).directory())));
    }
    if (document->labelLoadError().isEmpty()) updateImageStatus(*document);
    setDocument(document);
    prefetchNextImage(previousName);
}

void ImageNavigator::prefetchNextImage(const std::string& previousName) {
    const int row = images_.findRow(currentImageName_) + navigationDirection_;
    const bool shouldPrefetch = row >= 0 && row < images_.rowCount() && document_->size().area() <= maxPrefetchPixels;
    const std::string nextName = shouldPrefetch ? images_.getName(row) : std::string();
    documents_.unloadAllExcept({currentImageName_, previousName, nextName});
    if (!shouldPrefetch || session_.project() == nullptr) return;
    const Document* nextDocument = documents_.find(nextName);
    if (nextDocument != nullptr && nextDocument->isLoaded()) {
        emit nextImageReady(nextDocument->image());
    } else {
        documents_.load(*session_.project(), nextName, session_.decodeOptions());
    }
}

void ImageNavigator::setDocument(Document* document) {
    if (document == document_) return;
    if (document_ != nullptr) {
        emit aboutToLeaveDocument();
        document_->discardDraft();
    }
    if (document != nullptr) document->updateHiddenClasses(session_.settings());
    document_ = document;
    emit documentChanged();
}

void ImageNavigator::connectDocument(Document* document) {
    emit documentCreated(document);  // First, so that a revision is scheduled for saving before the views are notified.
    connect(document, &Document::labelsChanged, this, [this, document](const Box& box) {
        if (document == document_) emit labelsChanged(box);
    });
    connect(document, &Document::changeApplied, this, [this, document](const LabelChange& change) {
        if (document == document_) emit changeApplied(change);
    });
    connect(document, &Document::predictionChanged, this, [this, document] {
        if (document == document_) emit predictionChanged();
    });
    connect(document, &Document::revisionChanged, this, [this, document] {
        updateImageStatus(*document);
        emit imageRevisionChanged(document->name());
        if (document == document_) emit revisionChanged();
    });
    connect(document, &Document::editQueueChanged, this, &ImageNavigator::scheduleDecodeOptionsUpdate);
}

void ImageNavigator::notifyPredictionStored(const std::string& name, const PredictionScores& scores) {
    images_.setPrediction(name, scores);
    if (session_.project() == nullptr || documents_.find(name) == nullptr) return;
    const auto applyResult = [this, name](const std::shared_ptr<const StoredPrediction>& prediction) {
        Document* document = documents_.find(name);
        if (document != nullptr && document->isLoaded()) document->setPrediction(prediction);
    };
    jobRunner_.enqueueJob(
        [applyResult, name, project = *session_.project()](const Task&) -> JobRunner::Callback {
            auto stored = project.readPrediction(name);
            if (!stored) return {};
            return [applyResult, prediction = makeSharedWithAsyncRelease<StoredPrediction>(std::move(*stored))] {
                applyResult(prediction);
            };
        },
        [this](const QString& reason) { emit statusMessage(reason); });
}

}  // namespace dn::ui
