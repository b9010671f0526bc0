#include "ui/features/similar/example_tracker.h"

#include "ui/common/async_release.h"
#include "ui/document/workspace.h"

namespace dn::ui {
namespace {

auto getClassSettings(const ProjectSettings& settings) {
    return std::pair(settings.computeIdRemap(), settings.findBackground());
}

}  // namespace

ExampleTracker::ExampleTracker(Workspace& workspace) : workspace_(workspace) {
    ImageNavigator* navigator = &workspace.navigator();
    connect(navigator, &ImageNavigator::documentChanged, this, &ExampleTracker::readCurrentImage);
    connect(navigator, &ImageNavigator::imageRevisionChanged, this, [this, navigator](const std::string& name) {
        if (const Document* document = navigator->findDocument(name)) readDocument(*document, Cause::edited);
    });
    // The records, which say which images are labeled, arrive after the project has opened.
    connect(&navigator->images(), &ImageListModel::modelReset, this, [this] {
        if (examples_.empty()) setKind(kind_);
    });
    connect(&workspace.session(), &ProjectSession::settingsChanged, this, [this] {
        if (getClassSettings(workspace_.session().settings()) != classSettings_) setKind(kind_);
    });
}

void ExampleTracker::setKind(std::optional<ExampleKind> kind) {
    kind_ = kind;
    classSettings_ = getClassSettings(workspace_.session().settings());
    jobRunner_.cancelJobs();
    pendingJobCount_ = 0;
    examples_.clear();
    if (kind_ && workspace_.session().project() != nullptr) readProject();
    readCurrentImage();
}

void ExampleTracker::readProject() {
    ImageNavigator& navigator = workspace_.navigator();
    std::vector<std::string> names;
    for (const std::string& name : navigator.images().names()) {
        if (isLabeled(navigator.images().record(name).status)) names.push_back(name);
    }
    // Saving is asynchronous, so the files of recently edited images may be outdated.
    std::vector<const Document*> unsavedDocuments;
    if (!workspace_.session().autoSaver().isFullySaved()) unsavedDocuments.assign_range(navigator.editedDocuments());
    enqueueJob([this, names = std::move(names), project = *workspace_.session().project(),
                settings = workspace_.session().settings(), kind = *kind_](const Task& task) {
        ExampleList examples;
        Message lastNotice;
        appendStoredExamples(examples, project, names, settings, kind,
                             {.stop = task.stop, .onNotice = [&](const Message& notice) { lastNotice = notice; }});
        return [this, examples, lastNotice] {
            examples_ = examples;
            if (!lastNotice.empty()) emit workspace_.statusMessage(QString::fromStdString(lastNotice.text()));
        };
    });
    for (const Document* document : unsavedDocuments) readDocument(*document, Cause::edited);
}

void ExampleTracker::readCurrentImage() {
    currentExamples_.reset();
    if (const Document* document = workspace_.navigator().document()) readDocument(*document, Cause::opened);
}

void ExampleTracker::readDocument(const Document& document, Cause cause) {
    if (!kind_) return;
    // An approved image shows no proposals, so merely browsing past one must not cause it to be encoded.
    const bool isExample = cause == Cause::edited || document.status() != ImageStatus::approved;
    enqueueJob([this, cause, isExample, name = document.name(), revision = document.revision(),
                settings = workspace_.session().settings(), kind = *kind_](const Task&) {
        const auto image = makeSharedWithAsyncRelease<const ImageExamples>(
            extractExamples(name, {revision.status, revision.buildLayers(), revision.approvedBoxes}, settings, kind));
        return [this, image, cause, isExample] {
            const Document* displayedDocument = workspace_.navigator().document();
            if (displayedDocument != nullptr && displayedDocument->name() == image->name) currentExamples_ = image;
            if (isExample) updateImage(image, cause);
        };
    });
}

void ExampleTracker::updateImage(const std::shared_ptr<const ImageExamples>& image, Cause cause) {
    const bool hadEnoughExamples = hasEnoughExamples(examples_, *kind_);
    std::erase_if(examples_, [&image](const auto& other) { return other->name == image->name; });
    if (!image->empty()) examples_.insert(examples_.begin(), image);
    limitExamples(examples_);
    // Images that were left out of the list may still have examples.
    if (cause == Cause::edited && hadEnoughExamples && !hasEnoughExamples(examples_, *kind_)) {
        readProject();
        readCurrentImage();
    }
}

void ExampleTracker::enqueueJob(JobRunner::Job job) {
    const auto finishJob = [this] {
        if (--pendingJobCount_ == 0) emit changed();
    };
    ++pendingJobCount_;
    jobRunner_.enqueueJob(
        [job = std::move(job), finishJob](const Task& task) {
            return [onComplete = job(task), finishJob] {
                onComplete();
                finishJob();
            };
        },
        [this, finishJob](const QString& reason) {
            emit workspace_.statusMessage(reason);
            finishJob();
        });
}

}  // namespace dn::ui
