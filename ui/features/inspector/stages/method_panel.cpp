#include "ui/features/inspector/stages/method_panel.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QSpinBox>
#include <QStyle>
#include <QTimer>
#include <QToolButton>

#include "core/domain/translation.h"
#include "core/inference/presets.h"
#include "core/platform/qt_path.h"
#include "ui/common/widgets/option_form.h"
#include "ui/common/widgets/option_settings.h"
#include "ui/common/widgets/widget_utils.h"
#include "ui/features/inspector/stages/model_import_dialog.h"

namespace dn::ui {
namespace {

constexpr const char* noPartner = "none";

/// Excludes the "model" option, which is stored in the project.
std::vector<Option> listPersistentOptions(ModelOptions& modelOptions, SegmentOptions& segmentOptions) {
    std::vector<Option> options = modelOptions.options();
    std::erase_if(options, [](const Option& option) { return option.name == "model"; });
    for (Option& option : segmentOptions.options()) options.push_back(std::move(option));
    return options;
}

void savePersistentOptions(ModelOptions modelOptions, SegmentOptions segmentOptions) {
    ModelOptions defaultModelOptions;
    SegmentOptions defaultSegmentOptions;
    saveOptions("method", listPersistentOptions(modelOptions, segmentOptions),
                listPersistentOptions(defaultModelOptions, defaultSegmentOptions));
}

QLabel* makeHiddenNoteLabel(const char* objectName) {
    QLabel* label = makePlainLabel(objectName);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);  // A long path must not widen the panel.
    label->hide();
    return label;
}

QToolButton* makeMenuButton(const QString& text, const QString& toolTip, QMenu* menu) {
    auto* button = new QToolButton;
    button->setText(text);
    button->setToolTip(toolTip);
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    return button;
}

}  // namespace

MethodPanel::MethodPanel(Workspace& workspace, ModelManager& modelManager, SegmentationController& segmentation,
                         const Backend& backend)
    : workspace_(workspace),
      modelManager_(modelManager),
      segmentationController_(segmentation),
      partnerModel_(noPartner),
      summaryLabel_(makeHiddenNoteLabel("model-summary")),
      errorLabel_(makeHiddenNoteLabel("model-problem")) {
    loadOptions("method", listPersistentOptions(modelOptions_, segmentOptions_));
    segmentation.setOptions(segmentOptions_);
    errorLabel_->setStyleSheet("background: #b3261e; color: white; padding: 6px; border-radius: 4px");
    buildForms(backend);
    populateChoices(backend);

    connect(&workspace, &Workspace::projectChanged, this, &MethodPanel::loadProjectModel);
    connect(&workspace.session(), &ProjectSession::settingsChanged, this, &MethodPanel::loadProjectModel);
    connect(&modelManager, &ModelManager::loadingFinished, this, &MethodPanel::onModelChanged);
    connect(&segmentation, &SegmentationController::optionsChanged, this, &MethodPanel::updateForms);
    connect(&segmentation, &SegmentationController::busyChanged, this, [this](bool busy) {
        if (busy) errorLabel_->hide();
    });
    connect(&modelManager, &ModelManager::failed, this, &MethodPanel::showError);
    connect(&segmentation, &SegmentationController::failed, this, &MethodPanel::showError);
    // Deferred, because a project that is opened at startup may use a model other than the default.
    QTimer::singleShot(0, this, &MethodPanel::loadProjectModel);
}

void MethodPanel::showError(const QString& reason) {
    errorLabel_->setText(reason);
    errorLabel_->show();
    emit workspace_.statusMessage(reason);
    emit needsAttention();
}

void MethodPanel::buildForms(const Backend& backend) {
    std::vector<Option> options = modelOptions_.options();
    options.push_back({"partner", tr("Partner").toStdString(),
                       tr("A second model for the whole-image map, as in EDeconvNet").toStdString(), &partnerModel_});
    for (Option& option : options) {
        if (std::string* const* text = std::get_if<std::string*>(&option.value)) option.choices = {**text};
    }
    for (Option& option : segmentOptions_.options()) options.push_back(std::move(option));
    const auto advancedOptions = std::ranges::stable_partition(options, [](const Option& option) {
        return QStringList{"model", "device", "boxes", "aggregation", "crf"}.contains(option.name.c_str());
    });
    mainForm_ = new OptionForm({options.begin(), advancedOptions.begin()});
    advancedForm_ = new OptionForm({advancedOptions.begin(), advancedOptions.end()});
    mainForm_->findField<QSpinBox>("boxes")->setMaximum(300);  // The GUI keeps every box's scores in memory.
    mainForm_->findField<QSpinBox>("boxes")->setSpecialValueText(tr("automatic"));
    advancedForm_->findField<QDoubleSpinBox>("box-weight")->setSpecialValueText(tr("the model's"));
    advancedForm_->findField<QLineEdit>("edge-model")->setPlaceholderText(tr("Colour gradients"));
    advancedForm_->formLayout()->setRowWrapPolicy(QFormLayout::WrapLongRows);
    advancedForm_->hide();

    auto* advancedButton = new QToolButton;
    advancedButton->setText(tr("More options"));
    advancedButton->setCheckable(true);
    advancedButton->setToolTip(tr("Proposals, the ensemble and the CRF"));
    auto* buttonLayout = new QHBoxLayout;
    buttonLayout->addWidget(
        makeMenuButton(tr("Files"), tr("Open or import the file of a model"), buildFileMenu(backend)));
    buttonLayout->addWidget(makeMenuButton(tr("Preset"), tr("Set every option at once"), buildPresetMenu()));
    buttonLayout->addWidget(advancedButton);
    buttonLayout->addStretch();
    auto* page = new QWidget;
    auto* pageLayout = new QVBoxLayout(page);
    pageLayout->addWidget(errorLabel_);
    pageLayout->addWidget(mainForm_);
    pageLayout->addWidget(summaryLabel_);
    pageLayout->addLayout(buttonLayout);
    pageLayout->addWidget(advancedForm_);
    pageLayout->addStretch();
    setWidget(page);
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    // A scroll area's minimum size hint is very narrow, so the dock would clip the controls.
    setMinimumWidth(page->sizeHint().width() + style()->pixelMetric(QStyle::PM_ScrollBarExtent));

    connect(advancedButton, &QToolButton::toggled, advancedForm_, &QWidget::setVisible);
    for (const OptionForm* form : {mainForm_, advancedForm_})
        connect(form, &OptionForm::changed, this, &MethodPanel::onOptionEdited);
}

QMenu* MethodPanel::buildFileMenu(const Backend& backend) {
    auto* menu = new QMenu(this);
    const auto addFileAction = [&](const QString& title, const QString& filter, const char* option,
                                   std::string& variable) {
        menu->addAction(title + "…", this, [=, this, &variable] {
            setPathOption(option, variable, QFileDialog::getOpenFileName(this, title, {}, filter));
        });
    };
    addFileAction(tr("Open a Model"), tr("Models (*.safetensors)"), "model", modelOptions_.model);
    addFileAction(tr("Open a Partner"), tr("Models (*.safetensors)"), "partner", partnerModel_);
    addFileAction(tr("Open an Edge Model"), tr("Structured forests (*.yml *.yml.gz)"), "edge-model",
                  segmentOptions_.edgeModel);
    menu->addSeparator();
    menu->addAction(tr("Import a Model…"), this,
                    [this, backend] {
                        auto* dialog = new ModelImportDialog(backend.cliExecutable, this);
                        connect(dialog, &ModelImportDialog::imported, this, [this, backend](const QString& name) {
                            populateChoices(backend);
                            if (name.toStdString() == modelOptions_.model || name.toStdString() == partnerModel_)
                                loadSelectedModel();  // Replaced.
                            emit workspace_.statusMessage(
                                tr("Imported “%1”. Choose it as the model, or as the partner.").arg(name));
                        });
                        dialog->open();
                    })
        ->setObjectName("import-model");
    return menu;
}

QMenu* MethodPanel::buildPresetMenu() {
    auto* menu = new QMenu(this);
    for (const Preset& preset : getPresets()) {
        QAction* action = menu->addAction(QString::fromStdString(i18n::tr(preset.summary.c_str()).text()));
        action->setObjectName("preset-" + QString::fromStdString(preset.name));
        connect(action, &QAction::triggered, this, [this, &preset] {
            // Keep the edge model: it is a user-supplied path that presets do not define.
            segmentOptions_.edgeModel = std::exchange(segmentOptions_, preset.options).edgeModel;
            onOptionEdited("preset");
        });
    }
    return menu;
}

void MethodPanel::populateChoices(const Backend& backend) {
    listJobs_.replaceJobs([this, backend](const JobContext& job) {
        const auto addChoices = [&](const char* option, const std::function<std::vector<std::string>()>& listNames) {
            if (!listNames) return;
            job.postResult([this, option, names = listNames()] {
                auto* comboBox = findChild<QComboBox*>(option);
                for (const std::string& name : names) findOrAddChoice(*comboBox, name);
            });
        };
        addChoices("model", backend.listModels);
        addChoices("partner", backend.listModels);
        addChoices("device", backend.listDevices);
    });
}

void MethodPanel::loadProjectModel() {
    const Project* project = workspace_.session().project();
    if (project == nullptr && projectModel_) return;
    std::string modelName = project != nullptr ? workspace_.session().settings().model : "";
    if (modelName.empty()) {
        modelName = defaultModelName;
    } else if (modelName.ends_with(".safetensors")) {
        modelName = (project->directory() / modelName).lexically_normal().string();
    }
    if (std::exchange(projectModel_, modelName) == modelName) return;
    if (modelName == modelManager_.modelOptions().model && (modelManager_.model() || modelManager_.isLoading())) return;
    modelOptions_.model = modelName;
    pendingModel_.clear();
    partnerModel_ = noPartner;  // The partner's classes may not match the new model's.
    mainForm_->refresh();
    loadSelectedModel();
}

void MethodPanel::onOptionEdited(const QString& option) {
    if (option == "model") pendingModel_ = modelOptions_.model;
    if (QStringList{"model", "device", "precision", "partner"}.contains(option)) {
        loadSelectedModel();
    } else {
        segmentationController_.setOptions(segmentOptions_);
        savePersistentOptions(modelOptions_, segmentOptions_);
    }
}

void MethodPanel::setPathOption(const QString& option, std::string& variable, const QString& value) {
    if (value.isEmpty()) return;
    variable = value.toStdString();
    mainForm_->refresh();
    advancedForm_->refresh();
    onOptionEdited(option);
}

void MethodPanel::loadSelectedModel() {
    modelManager_.setModel(modelOptions_, partnerModel_ == noPartner ? "" : partnerModel_);
}

void MethodPanel::onModelChanged() {
    modelOptions_ = modelManager_.modelOptions();
    partnerModel_ = modelManager_.partnerModel().empty() ? noPartner : modelManager_.partnerModel();
    updateForms();
    const auto model = modelManager_.model();
    summaryLabel_->setVisible(model != nullptr);
    if (!model) return;
    const ModelInfo& info = model->info();
    summaryLabel_->setText(
        tr("%n classes, on %1 in %2.", nullptr, static_cast<int>(info.classes.size()))
            .arg(info.device.c_str(), info.precision.c_str()) +
        (info.benefitsFromCrf ? "" : ' ' + tr("The CRF did not help this model, and is left out of its result.")));
    savePersistentOptions(modelOptions_, segmentOptions_);

    const Project* project = workspace_.session().project();
    if (std::exchange(pendingModel_, {}) != modelOptions_.model || project == nullptr ||
        !workspace_.session().isWritable())
        return;
    // Store a path inside the project as a relative path, so that the project can be moved.
    const auto relativePath = std::filesystem::path(modelOptions_.model).lexically_relative(project->directory());
    const std::string storedModel =
        relativePath.empty() || *relativePath.begin() == ".." ? modelOptions_.model : relativePath.generic_string();
    workspace_.session().changeSettings([&storedModel](ProjectSettings& settings) {
        settings.model = storedModel == defaultModelName ? "" : storedModel;
    });
}

void MethodPanel::updateForms() {
    segmentOptions_ = segmentationController_.options();
    mainForm_->refresh();
    advancedForm_->refresh();
}

}  // namespace dn::ui
