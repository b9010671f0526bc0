#include <QCoreApplication>
#include <QPointer>
#include <QProgressDialog>

#include "core/inference/encoded_image.h"
#include "core/io/image_file.h"
#include "core/project/editing/object_changes.h"
#include "core/project/editing/paint.h"
#include "ui/document/multi_image_edit.h"
#include "ui/inference/prompt_controller.h"
#include "ui/shell/edit_barrier.h"
#include "ui/shell/feature_context.h"

namespace dn::ui {
namespace {

/// Computes the masks for the boxes of one image after another, on a worker thread.
struct BoxMaskJob {
    Project project;
    ProjectSettings settings;
    DecodeOptions decodeOptions;
    std::vector<std::string> imageNames;
    std::optional<std::set<RecordId>> selectedIds;  ///< If set, only these objects are converted.
    std::shared_ptr<const PromptModel> model;
    int skippedCount = 0;  ///< The boxes that are locked or hidden, or in which the model found nothing.

    std::vector<ObjectPtr> listBoxes(const LabelLayers& layers) {
        const ClassLookupTable<ClassId> idRemap = settings.computeIdRemap();
        const auto writable = getWritableClasses(settings, OverwritePolicy::everything);
        std::vector<ObjectPtr> boxes = layers.objects.list();
        std::erase_if(boxes, [&](const ObjectPtr& object) {
            return !isBoxWithoutMask(*object) || !settings.isObjectClass(idRemap[object->classId]) ||
                   (selectedIds && !selectedIds->contains(object->id));
        });
        skippedCount += static_cast<int>(std::erase_if(boxes, [&](const ObjectPtr& object) {
            return !isWritable(*object, writable) ||
                   intersect(object->computeBounds(), Box::fromSize(layers.size())).empty();
        }));
        return boxes;
    }

    LabelChange computeChange(const std::string& name, const LabelLayers& layers, const Task& task) {
        std::vector<ObjectPtr> boxes = listBoxes(layers);
        if (boxes.empty()) return {};
        const auto image = std::make_shared<const Image>(readImage(project.imageFile(name), decodeOptions));
        const auto makePrompt = [&image](const ObjectRecord& object) {
            return Prompt{.box = intersect(object.computeBounds(), image->bounds())};
        };
        const auto selectWindow = [&](const ObjectRecord& object) {
            return selectPromptWindow(model->info().scale, image->size(), makePrompt(object));
        };
        // Boxes with the same window become adjacent, so that each window is encoded once.
        std::ranges::stable_sort(boxes, {}, [&](const ObjectPtr& object) {
            const Box window = selectWindow(*object);
            return std::array{window.x0, window.y0, window.x1, window.y1};
        });
        const Task modelTask = task.withoutProgress();
        const Task& progressTask = imageNames.size() == 1 ? task : modelTask;
        PromptEncoding source;
        std::int64_t doneCount = 0;
        return makeUpdateChange(boxes, [&](ObjectRecord& object) {
            progressTask.reportProgress(name, doneCount++, std::ssize(boxes));
            if (const Box window = selectWindow(object); window != source.window)
                source = encodeWindow(*model, image, window, modelTask);
            const MaskCandidates masks = listPromptCandidates(source, makePrompt(object));
            const CroppedMask mask =
                refinePromptedObject(source, makePrompt(object), masks.candidates.at(masks.bestIndex), modelTask);
            if (Region region = maskToRegion(mask, layers.size()); !region.empty()) {
                object.setGeometry({}, std::move(region), Author::model);
            } else {
                ++skippedCount;
            }
        });
    }
};

/// The commands that turn boxes into masks, and their progress dialog.
class BoxConversion : public QObject {
    Q_DECLARE_TR_FUNCTIONS(BoxConversion)

public:
    explicit BoxConversion(const FeatureContext& context)
        : QObject(&context.rootWidget), context_(context), workspace_(context.workspace), edit_(context.workspace) {
        QAction* selectedAction =
            addCommand("boxes.convertSelected", tr("Convert Selected Boxes to Masks"), Scope::selection);
        addCommand("boxes.convertImage", tr("Convert This &Image's Boxes to Masks"), Scope::image);
        addCommand("boxes.convertProject", tr("Convert the Pro&ject's Boxes to Masks"), Scope::project);
        selectedAction->setEnabled(false);
        connect(&workspace_.selection(), &ObjectSelection::changed, this, [this, selectedAction] {
            selectedAction->setEnabled(std::ranges::any_of(
                workspace_.selection().objects(), [](const ObjectPtr& object) { return isBoxWithoutMask(*object); }));
        });
        connect(&context.promptController.promptModelManager(), &PromptModelManager::stateChanged, this,
                &BoxConversion::startIfModelIsReady);
        connect(&context.modelManager, &ModelManager::loadingFinished, this, &BoxConversion::startIfModelIsReady);
        connect(&workspace_, &Workspace::projectChanged, this, &BoxConversion::stop);
        connect(&edit_, &MultiImageEdit::finished, this, &BoxConversion::reportResult);
        connect(&edit_.jobRunner(), &JobRunner::progressChanged, this, &BoxConversion::showProgress);
        connect(&edit_.jobRunner(), &JobRunner::failed, this, &BoxConversion::reportFailure);
    }

private:
    enum class Scope : std::uint8_t { selection, image, project };

    QAction* addCommand(const QString& id, const QString& text, Scope scope) {
        return context_.actionRegistry.addAction(Menu::objects, {id, text, {}, {}, Requirement::image},
                                                 [this, scope] { request(scope); });
    }

    void request(Scope scope) {
        if (job_) return dialog_->raise();
        if (!waitForQueuedEdits(context_)) return;
        const Document* document = workspace_.editor().editableDocument();
        if (document == nullptr) return;
        const ProjectSession& session = workspace_.session();
        job_ = std::make_shared<BoxMaskJob>(
            *session.project(), session.settings(), session.decodeOptions(),
            scope == Scope::project ? workspace_.navigator().images().names() : std::vector{document->name()});
        if (scope == Scope::selection) {
            job_->selectedIds.emplace();
            for (const ObjectPtr& object : workspace_.selection().objects()) job_->selectedIds->insert(object->id);
        }
        showDialog();
        if (!context_.promptController.promptModelManager().model()) context_.modelManager.loadModelIfMissing();
        startIfModelIsReady();
    }

    void showDialog() {
        dialog_ = new QProgressDialog(tr("Waiting for the model…"), tr("Cancel"), 0, 0, &context_.rootWidget);
        dialog_->setObjectName("boxConversion");
        dialog_->setWindowTitle(tr("Convert Boxes to Masks"));
        dialog_->setAutoReset(false);
        dialog_->setMinimumWidth(360);
        connect(dialog_, &QProgressDialog::canceled, this, &BoxConversion::stop);
        connect(dialog_, &QDialog::rejected, this, &BoxConversion::stop);
        dialog_->show();
    }

    /// As for a prompt, the segmentation model's decoder answers if SAM is disabled or cannot be loaded.
    void startIfModelIsReady() {
        if (!job_ || job_->model) return;
        const PromptModelManager& manager = context_.promptController.promptModelManager();
        if (manager.state() == PromptModelManager::State::loading) return;
        job_->model = manager.model();
        if (!job_->model) {
            if (context_.modelManager.isLoading()) return;
            const auto model = context_.modelManager.model();
            if (!model || !model->info().supportsPrompts)
                return reportFailure(tr("No model that answers prompts is loaded."));
            job_->model = createPromptModel(model);
        }
        edit_.start(tr("Convert boxes to masks"), job_->imageNames, std::bind_front(&BoxMaskJob::computeChange, job_));
        if (!edit_.jobRunner().isBusy()) stop();
    }

    void showProgress(const QString& /*activity*/, qint64 done, qint64 total) {
        if (!job_) return;
        const QString text = job_->imageNames.size() == 1 ? tr("Converting box %1 of %2…")
                                                          : tr("Converting the boxes of image %1 of %2…");
        dialog_->setLabelText(text.arg(done + 1).arg(total));
        dialog_->setMaximum(static_cast<int>(total));
        dialog_->setValue(static_cast<int>(done));
    }

    void stop() {
        if (!std::exchange(job_, nullptr)) return;
        edit_.jobRunner().cancelJobs();
        dialog_->disconnect(this);
        dialog_->reset();  // Stops the timer that would show it again.
        dialog_->hide();
        dialog_->deleteLater();
    }

    void reportFailure(const QString& reason) {
        stop();
        context_.host.showError(tr("No box was converted.") + '\n' + reason);
    }

    void reportResult(int changedImageCount, const QStringList& problems) {
        constexpr int maxListedCount = 10;
        const int skippedCount = job_->skippedCount;
        stop();
        QString summary = changedImageCount > 0 ? tr("Images with new masks to review: %1.").arg(changedImageCount)
                          : skippedCount > 0 || !problems.empty() ? tr("No box was converted.")
                                                                  : tr("There are no boxes without a mask.");
        if (skippedCount > 0)
            summary += ' ' + tr("Boxes left because they are locked, hidden or empty: %1.").arg(skippedCount);
        emit workspace_.statusMessage(summary);
        if (problems.empty()) return;
        summary += '\n' + tr("Images left unchanged: %1.").arg(problems.size());
        context_.host.showError(summary + "\n\n" + problems.mid(0, maxListedCount).join('\n'));
    }

    const FeatureContext& context_;
    Workspace& workspace_;
    std::shared_ptr<BoxMaskJob> job_;  ///< Set, like `dialog_`, from the command until the result.
    QPointer<QProgressDialog> dialog_;
    MultiImageEdit edit_;
};

}  // namespace

void addBoxConversion(const FeatureContext& context) { new BoxConversion(context); }

}  // namespace dn::ui
