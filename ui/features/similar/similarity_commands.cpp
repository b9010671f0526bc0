#include <QBoxLayout>
#include <QCoreApplication>
#include <QLabel>
#include <QMenu>
#include <QSlider>
#include <QToolBar>

#include "ui/common/formatting.h"
#include "ui/common/widgets/widget_utils.h"
#include "ui/features/predictions/prediction_controller.h"
#include "ui/features/similar/similarity_controller.h"
#include "ui/shell/feature_context.h"
#include "ui/shell/prediction_guard.h"
#include "ui/shell/tool_manager.h"

namespace dn::ui {
namespace {

/// A bar above the canvas with the controller's state and the threshold. It is hidden while the controller is inactive.
class SimilarityBar : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(SimilarityBar)

public:
    SimilarityBar(const FeatureContext& context, const PredictionController& predictions,
                  SimilarityController& similarity)
        : context_(context), predictions_(predictions), similarity_(similarity) {
        setObjectName("similarityBar");
        stateLabel_->setObjectName("similarityState");
        stateLabel_->setTextFormat(Qt::PlainText);
        stateLabel_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        slider_->setObjectName("similarityThreshold");
        slider_->setAccessibleName(tr("Similarity threshold"));
        slider_->setToolTip(tr("Lower it to propose more objects"));
        slider_->setRange(0, 100);
        slider_->setPageStep(5);
        slider_->setFixedWidth(150);
        slider_->setFocusPolicy(Qt::TabFocus);
        auto* row = new QHBoxLayout(this);
        row->setContentsMargins(8, 3, 8, 3);
        row->addWidget(stateLabel_, 1);
        row->addWidget(thresholdLabel_);
        row->addWidget(slider_);
        connect(slider_, &QSlider::valueChanged, this, [this](int percent) {
            thresholdLabel_->setText(tr("Threshold %L1").arg(percent / 100.0, 0, 'f', 2));
            context_.predictionGuard.cancelPendingAccept();
            similarity_.setThreshold(static_cast<float>(percent) / 100);
        });
        slider_->setValue(qRound(100 * defaultSimilarityThreshold));
        connect(&similarity, &SimilarityController::stateChanged, this, &SimilarityBar::updateControls);
        connect(&similarity, &SimilarityController::progressChanged, this, [this](qint64 done, qint64 total) {
            stateLabel_->setText(formatState() + "  " + locale().toString(100 * done / total) + locale().percent());
        });
        updateControls();
    }

    void addThresholdActions() {
        const auto addStepAction = [this](const ActionRegistry::ActionSpec& spec, QSlider::SliderAction step) {
            QAction* action =
                context_.actionRegistry.addAction(Menu::image, spec, [this, step] { slider_->triggerAction(step); });
            action->setEnabled(false);
            connect(&similarity_, &SimilarityController::stateChanged, action,
                    [this, action] { action->setEnabled(isFindingObjects()); });
        };
        addStepAction({"similar.more", tr("Propose More Objects"), {Qt::Key_Plus, Qt::Key_Equal}},
                      QSlider::SliderPageStepSub);
        addStepAction({"similar.fewer", tr("Propose Fewer Objects"), {Qt::Key_Minus}}, QSlider::SliderPageStepAdd);
    }

private:
    bool isFindingObjects() const { return predictions_.source() == SuggestionSource::similarObjects; }

    QString formatState() const {
        using enum SimilarityController::State;
        const QString acceptKey = context_.actionRegistry.getShortcutText("image.accept");
        switch (similarity_.state()) {
            case inactive:
                return {};
            case loading:
                return tr("Loading the image encoder…");
            case noExamples:
                return isFindingObjects()
                           ? tr("There are no examples yet. Label a few objects, and others like them are proposed.")
                           : tr("Paint strokes of at least two classes, such as a class and the background (%1).")
                                 .arg(context_.actionRegistry.getShortcutText("class.0"));
            case approvedImage:
                return tr("This image is approved, so nothing is proposed for it.");
            case encoding:
                return tr("Encoding the images… You can go on labelling.");
            case searching:
                return tr("Learning from your labels…");
            case failed:
                return tr("Nothing is proposed: %1").arg(similarity_.errorMessage());
            case ready:
                break;
        }
        if (!isFindingObjects()) return tr("Paint where the class map is wrong. %1 accepts it.").arg(acceptKey);
        if (similarity_.objectCount() == 0)
            return tr("No more similar objects. Lower the threshold, or label another example.");
        return tr("Similar objects: %L1. %2 accepts all of them.").arg(similarity_.objectCount()).arg(acceptKey);
    }

    void updateControls() {
        stateLabel_->setText(formatState());
        stateLabel_->setToolTip(escapeToolTip(stateLabel_->text()));
        thresholdLabel_->setVisible(isFindingObjects());
        slider_->setVisible(isFindingObjects());
        setHidden(similarity_.state() == SimilarityController::State::inactive);
    }

    const FeatureContext& context_;
    const PredictionController& predictions_;
    SimilarityController& similarity_;
    QLabel* stateLabel_ = new QLabel;
    QLabel* thresholdLabel_ = new QLabel;
    QSlider* slider_ = new QSlider(Qt::Horizontal);
};

bool hasLabeledImages(const ImageListModel& images) {
    return images.countImages(ImageStatus::approved) + images.countImages(ImageStatus::inProgress) > 0;
}

/// Adds an action that toggles `source`, and then activates the tool that the user needs next.
QAction* addSourceAction(const FeatureContext& context, PredictionController& predictions, SuggestionSource source,
                         const ActionRegistry::ActionSpec& spec) {
    QAction* action = context.actionRegistry.addAction(Menu::image, spec, [&context, &predictions, source] {
        if (predictions.isEnabled() && predictions.source() == source)
            return predictions.setSource(SuggestionSource::model);
        predictions.setSource(source);
        // Changing the tool would discard its pending input.
        if (!context.toolManager.activeTool().accept()) return;
        if (source == SuggestionSource::scribbles) {
            context.actionRegistry.findAction("tool.brush")->trigger();
        } else if (hasLabeledImages(context.workspace.navigator().images()) ||
                   context.workspace.editor().queuedEditCount() > 0) {
            context.actionRegistry.findAction("tool.take")->trigger();
        }
    });
    action->setCheckable(true);
    action->setAutoRepeat(false);
    QObject::connect(&predictions, &PredictionController::sourceChanged, action, [&predictions, source, action] {
        action->setChecked(predictions.isEnabled() && predictions.source() == source);
    });
    return action;
}

/// Mentions the command once, when an image without a prediction gets enough objects for it.
void addFindSimilarHint(const FeatureContext& context, PredictionController& predictions) {
    constexpr std::size_t minObjectCount = 3;
    Workspace& workspace = context.workspace;
    auto* receiver = new QObject(&predictions);
    QObject::connect(&workspace.navigator(), &ImageNavigator::revisionChanged, receiver, [&, receiver] {
        const Document& document = *workspace.navigator().document();
        if (document.prediction() || document.objects().size() != minObjectCount ||
            predictions.source() != SuggestionSource::model)
            return;
        workspace.navigator().disconnect(receiver);
        emit workspace.statusMessage(SimilarityBar::tr("%1 finds the other objects like these.")
                                         .arg(context.actionRegistry.getShortcutText("similar.find")));
    });
}

}  // namespace

/// Adds Find Similar Objects and Live Class Map. Requires addPredictions.
void addSimilarityCommands(const FeatureContext& context) {
    if (!context.backend.loadSimilarityModel) return;
    auto& predictions = *context.rootWidget.findChild<PredictionController*>();
    auto* bar = new SimilarityBar(context, predictions, *new SimilarityController(context, predictions));
    context.host.addViewBar(bar);
    context.actionRegistry.menu(Menu::image).addSeparator();
    QToolBar& toolBar = context.host.toolBar();
    toolBar.addSeparator();
    QAction* findAction = addSourceAction(
        context, predictions, SuggestionSource::similarObjects,
        {"similar.find", SimilarityBar::tr("&Find Similar Objects"), {Qt::SHIFT | Qt::Key_F}, "similar"});
    addCaptionedToolButton(toolBar, findAction, SimilarityBar::tr("Find similar"));
    toolBar.addAction(addSourceAction(
        context, predictions, SuggestionSource::scribbles,
        {"similar.scribbles", SimilarityBar::tr("&Live Class Map"), {Qt::SHIFT | Qt::Key_L}, "scribbles"}));
    bar->addThresholdActions();
    addFindSimilarHint(context, predictions);
}

}  // namespace dn::ui
