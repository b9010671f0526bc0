#include "ui/features/review/review_controller.h"

#include <QPainter>
#include <ranges>
#include <thread>

#include "core/review/predict_project.h"
#include "core/review/suggested_classes.h"
#include "ui/inference/segmentation_controller.h"
#include "ui/shell/feature_context.h"

namespace dn::ui {
ReviewController::ReviewController(const FeatureContext& context)
    : Layer(&context.rootWidget), context_(context), queue_(context.workspace.navigator().images(), nullptr) {
    const Workspace& workspace = context.workspace;
    context.canvas.addLayer(this, toolLevel);
    connect(&workspace, &Workspace::projectChanged, this, [this] {
        predictionJobs_.cancelJobs();
        jobRunner_.cancelJobs();
        passedImageNames_.clear();
    });
    connect(&workspace.navigator(), &ImageNavigator::revisionChanged, this, &ReviewController::onRevised);
    connect(&workspace.navigator(), &ImageNavigator::imageRevisionChanged, this, [this](const std::string& name) {
        // onRevised handles the current image, and needs its entry as it was.
        if (name != context_.workspace.navigator().currentImageName()) queue_.updateItem(name);
    });
    connect(&workspace.navigator(), &ImageNavigator::documentChanged, this, &ReviewController::highlightRegion);
    connect(&context.segmentationController, &SegmentationController::busyChanged, this,
            [this](bool busy) { foregroundInferenceBusy_ = busy; });
    connect(&predictionJobs_, &JobRunner::noticeReported, &workspace, &Workspace::statusMessage);
    connect(&predictionJobs_, &JobRunner::failed, this,
            [&context](const QString& reason) { context.host.showError(reason); });
}

void ReviewController::predictAllImages() {
    Workspace& workspace = context_.workspace;
    if (workspace.session().project() == nullptr) throw Error(tr("Open a folder of images first.").toStdString());
    if (!workspace.session().isWritable())
        throw Error(tr("The project is read-only, because it is open in another window.").toStdString());
    const auto model = context_.modelManager.model();
    if (!model) throw Error(tr("No model has loaded yet.").toStdString());
    if (selectSuggestedClasses(workspace.session().settings(), model->info().name, model->info().classes).empty())
        throw Error(tr("The default model knows none of this project's classes. Train a model first.").toStdString());
    workspace.session().autoSaver().flush();

    const PredictionJob request{*workspace.session().project(), workspace.session().settings(),
                                workspace.navigator().images().names(), context_.segmentationController.options()};
    foregroundInferenceBusy_ = context_.segmentationController.isBusy();
    predictionJobs_.replaceJobs([this, model, request](const JobContext& job) {
        PredictionJob requestWithCallback = request;
        requestWithCallback.onStored = [&](const std::string& name, const PredictionScores& scores) {
            job.postResult([this, name, scores] { onPredictionStored(name, scores); });
            // Pause while inference for the current image is running; it has priority.
            while (foregroundInferenceBusy_ && !job.task.stop.stop_requested())
                std::this_thread::sleep_for(std::chrono::milliseconds(20));
        };
        Message lastNotice;
        Task task = job.task;
        task.onNotice = [&](const Message& notice) { job.task.reportNotice(lastNotice = notice); };
        const int skippedCount = predictProject(*model, requestWithCallback, task);
        job.postResult([this, skippedCount, lastNotice] {
            QString text = tr("The project is predicted. %1 goes to the next image to review.")
                               .arg(context_.actionRegistry.getShortcutText("review.next"));
            if (skippedCount > 0)
                text += ' ' + tr("%n image(s) left out. %1", nullptr, skippedCount)
                                  .arg(QString::fromStdString(lastNotice.text()));
            emit context_.workspace.statusMessage(text);
        });
    });
    emit predictionStarted();
}

void ReviewController::onPredictionStored(const std::string& name, const PredictionScores& scores) {
    ImageNavigator& navigator = context_.workspace.navigator();
    navigator.notifyPredictionStored(name, scores);
    queue_.updateItem(name);
    const int row = navigator.images().findRow(name);
    if (row >= 0 && row < navigator.images().findRow(navigator.currentImageName())) hasNewItemAbove_ = true;
}

bool ReviewController::isListInQueueOrder() const {
    return !openedImageName_.empty() &&
           context_.workspace.navigator().images().viewOptions().sortOrder == ImageListModel::SortOrder::uncertainty;
}

void ReviewController::openItem(int row) {
    passedImageNames_.clear();
    for (const ReviewItem& item : queue_.items() | std::views::take(row)) passedImageNames_.insert(item.name);
    showItem(row);
}

void ReviewController::showItem(int row) {
    Workspace& workspace = context_.workspace;
    openedImageName_ = queue_.items()[row].name;
    passedImageNames_.insert(openedImageName_);
    hasNewItemAbove_ = false;
    // Filter and sort the image list so that approving and the next-image shortcuts follow the queue order.
    workspace.navigator().images().setViewOptions(
        {.statusFilter = {ImageStatus::untouched, ImageStatus::predicted, ImageStatus::inProgress},
         .sortOrder = ImageListModel::SortOrder::uncertainty});
    workspace.navigator().images().applyFilterAndSort();
    workspace.navigator().showImage(openedImageName_);
    if (!workspace.navigator().isLoading()) highlightRegion();
}

void ReviewController::openNextItem() {
    if (queue_.items().empty()) {
        emit context_.workspace.statusMessage(tr("There is nothing to review. Predict the project first."));
        return;
    }
    const auto next = std::ranges::find_if(
        queue_.items(), [this](const ReviewItem& item) { return !passedImageNames_.contains(item.name); });
    if (context_.workspace.navigator().currentImageName() != openedImageName_ || next == queue_.items().end())
        return openItem(0);
    showItem(static_cast<int>(next - queue_.items().begin()));
}

bool ReviewController::isCurrentImageLabelError() const {
    const int row = queue_.findRow(context_.workspace.navigator().currentImageName());
    return row >= 0 && queue_.items()[row].isLabelError;
}

void ReviewController::dismissLabelError() {
    Workspace& workspace = context_.workspace;
    if (!workspace.session().isWritable()) return;
    jobRunner_.enqueueJob(
        [this, project = *workspace.session().project(), name = workspace.navigator().currentImageName()](const Task&) {
            return [this, name, scores = dismissDisagreement(project, name)] {
                context_.workspace.navigator().images().setPrediction(name, scores);
                queue_.updateItem(name);
                highlightRegion();
            };
        },
        [&workspace](const QString& reason) { emit workspace.statusMessage(reason); });
}

/// Editing an approved image resolves its suspected label error.
void ReviewController::onRevised() {
    const Document* document = context_.workspace.navigator().document();
    if (document == nullptr) return;
    if (isCurrentImageLabelError()) dismissLabelError();
    queue_.updateItem(document->name());
    // Once the approved image has left the list, approving advances to the first row instead of the next one.
    if (document->status() == ImageStatus::approved && isListInQueueOrder() && std::exchange(hasNewItemAbove_, false))
        context_.workspace.navigator().images().applyFilterAndSort();
    region_ = {};
    emit changed();
}

void ReviewController::highlightRegion() {
    const Document* document = context_.workspace.navigator().document();
    const ImageListModel& images = context_.workspace.navigator().images();
    // Approving advances through the image list, which is in queue order after openItem().
    const bool isUnderReview = document != nullptr && (isListInQueueOrder() || document->name() == openedImageName_) &&
                               queue_.findRow(document->name()) >= 0;
    const auto scores = isUnderReview ? images.record(document->name()).prediction : std::nullopt;
    region_ = scores ? scores->region : Box();
    constexpr int minMargin = 64;
    if (!region_.empty()) {
        const Box paddedRegion = region_.expanded(std::max(minMargin, region_.longerSide()));
        context_.canvas.zoomTo(intersect(paddedRegion, Box::fromSize(document->size())));
    }
    emit changed();
}

void ReviewController::paint(QPainter& painter, const Viewport& view) const {
    if (region_.empty()) return;
    const QRectF outlineRect = view.mapToWidget(region_).adjusted(-4, -4, 4, 4);
    painter.setBrush(Qt::NoBrush);
    for (const QPen& pen : {QPen(Qt::black, 3), QPen(Qt::white, 1.5, Qt::DashLine)}) {
        painter.setPen(pen);
        painter.drawRoundedRect(outlineRect, 6, 6);
    }
}

}  // namespace dn::ui
