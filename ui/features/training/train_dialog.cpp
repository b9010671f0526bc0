#include "ui/features/training/train_dialog.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFontDatabase>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSpinBox>

#include "core/platform/qt_path.h"
#include "core/runs/recipe.h"
#include "ui/common/formatting.h"
#include "ui/common/theme.h"
#include "ui/common/widgets/option_form.h"
#include "ui/common/widgets/widget_utils.h"
#include "ui/features/training/shell_command.h"
#include "ui/shell/edit_barrier.h"
#include "ui/shell/feature_context.h"

namespace dn::ui {
namespace {

/// Returns the non-boolean training options, with choice lists for the recipe, architecture, initial weights and
/// device.
std::vector<Option> makeTrainDialogOptions(TrainOptions& options, const FeatureContext& context) {
    const Backend& backend = context.backend;
    const auto appendChoices = [](const auto& listChoices, std::vector<std::string> choices) {
        if (listChoices) std::ranges::copy(listChoices(), std::back_inserter(choices));
        return choices;
    };
    std::vector<std::string> initialWeightsChoices = appendChoices(backend.listModels, {"", "none", "vgg16"});
    const std::string& projectModel = context.workspace.session().settings().model;
    if (const auto file = options.dataset / projectModel; !projectModel.empty() && exists(file))
        initialWeightsChoices.push_back(file.string());

    std::vector<Option> visibleOptions = options.options();
    std::erase_if(visibleOptions, [](const Option& option) { return std::holds_alternative<bool*>(option.value); });
    for (Option& option : visibleOptions) {
        if (option.name == "recipe") option.choices = listRecipes();
        if (option.name == "architecture") option.choices = appendChoices(backend.listArchitectures, {""});
        if (option.name == "start") option.choices = initialWeightsChoices;
        if (option.name == "device") option.choices = appendChoices(backend.listDevices, {});
    }
    return visibleOptions;
}

QString formatRecipeSummary(const TrainOptions& options) {
    const Recipe recipe = readRecipe(options);
    QStringList lines;
    for (const TrainingStage& stage : recipe.stages) {
        const int batchSize = stage.objects + stage.proposals + stage.regions + stage.layouts;
        lines << TrainDialog::tr("Stage “%4”: up to %L1 steps of %L2 examples, at rate %L3")
                     .arg(stage.steps)
                     .arg(batchSize)
                     .arg(stage.learningRate)
                     .arg(QString::fromStdString(stage.name));
    }
    if (recipe.timeLimit > 0) lines << TrainDialog::tr("Fitted into %L1 seconds").arg(recipe.timeLimit);
    return lines.join('\n');
}

QPlainTextEdit* makeTextBox(const QString& id, const QString& name) {
    auto* textBox = new QPlainTextEdit;
    textBox->setObjectName(id);
    textBox->setAccessibleName(name);
    textBox->setReadOnly(true);
    textBox->setFixedHeight(4 * textBox->fontMetrics().lineSpacing());
    return textBox;
}

}  // namespace

TrainDialog::TrainDialog(TrainingController& training, const FeatureContext& context)
    : QDialog(&context.rootWidget),
      training_(training),
      context_(context),
      options_(training.makeDefaultOptions()),
      datasetEdit_(new QLineEdit),
      continueCheckBox_(new QCheckBox),
      recipeSummaryLabel_(makePlainLabel("recipeSummary")),
      commandLineView_(makeTextBox("trainCommand", tr("The same on the command line"))),
      checkResultView_(makeTextBox("trainVerdict", tr("What the check found"))),
      exampleGallery_(new Gallery(Gallery::TopToBottom)),
      dataCheck_(context.backend.cliExecutable) {
    setWindowTitle(tr("Train"));
    setAttribute(Qt::WA_DeleteOnClose);
    exampleGallery_->setObjectName("trainExamples");
    commandLineView_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* trainButton = buttons->addButton(tr("&Train"), QDialogButtonBox::AcceptRole);
    QPushButton* checkButton = buttons->addButton(tr("Check and &Show Examples"), QDialogButtonBox::ResetRole);
    trainButton->setObjectName("trainStart");
    checkButton->setObjectName("trainCheck");
    checkButton->setAutoDefault(false);
    trainButton->setDefault(true);
    trainButton->setFocus();

    auto* grid = new QGridLayout(this);
    grid->addWidget(buildForm(), 0, 0, 2, 1);
    grid->addWidget(exampleGallery_, 0, 1);
    grid->addWidget(checkResultView_, 1, 1);
    grid->addWidget(new QLabel(commandLineView_->accessibleName()), 2, 0);
    grid->addWidget(commandLineView_, 3, 0, 1, 2);
    grid->addWidget(buttons, 4, 0, 1, 2);
    buttons->setFocusProxy(nullptr);  // With a focus proxy, Tab skips a button in Qt 6.4.
    grid->setColumnStretch(1, 1);
    grid->setRowStretch(0, 1);
    resize(1020, 640);

    connect(buttons, &QDialogButtonBox::accepted, this, &TrainDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(&context.workspace, &Workspace::projectChanged, this, &QDialog::reject);
    connect(checkButton, &QPushButton::clicked, this, &TrainDialog::startDataCheck);
    connect(&dataCheck_, &DataCheck::finished, this,
            [this](bool passed, const QString& message, const auto& exampleSheets) {
                exampleGallery_->setImages(exampleSheets);
                setPlaceholder(*exampleGallery_, {});
                showMessage(passed ? tr("The data can be trained on.") + '\n' + message : message, !passed);
            });
    onOptionsChanged();
    startDataCheck();
}

QWidget* TrainDialog::buildForm() {
    form_ = new OptionForm(makeTrainDialogOptions(options_, context_));
    form_->setFixedWidth(400);
    form_->formLayout()->insertRow(0, tr("Data"), buildDatasetRow());
    continueCheckBox_->setObjectName("trainContinue");
    continueCheckBox_->setToolTip(tr("Clear it to start afresh, from the recipe's weights"));
    continueCheckBox_->setChecked(true);
    form_->formLayout()->insertRow(1, QString(), continueCheckBox_);
    connect(continueCheckBox_, &QCheckBox::toggled, this, &TrainDialog::onOptionsChanged);
    recipeSummaryLabel_->setProperty("role", "quiet");
    form_->formLayout()->addRow(recipeSummaryLabel_);

    // These lists are editable because a recipe or weights may also be a file path. An empty field uses the recipe's
    // value.
    for (const char* name : {"recipe", "architecture", "start"}) {
        if (auto* comboBox = form_->findField<QComboBox>(name)) {
            comboBox->setEditable(true);
            comboBox->lineEdit()->setPlaceholderText(tr("The recipe's"));
        }
    }
    for (const char* name : {"time-limit", "steps", "batch", "learning-rate"}) {
        form_->findField<QAbstractSpinBox>(name)->setSpecialValueText(tr("The recipe's"));
    }
    form_->findField<QLineEdit>("split")->setPlaceholderText(tr("Automatic"));
    form_->findField<QLineEdit>("validation-split")->setPlaceholderText(tr("Held-out images"));
    form_->findField<QLineEdit>("edge-model")->setPlaceholderText(tr("Colour gradients"));
    form_->findField<QLineEdit>("stages")->setPlaceholderText(tr("All"));
    connect(form_, &OptionForm::changed, this, [this](const QString& name) {
        // Starting weights that the user enters take precedence.
        if (name == "start" && options_.start != continuationStart_) {
            const QSignalBlocker signalBlocker(continueCheckBox_);
            continueCheckBox_->setChecked(false);
        }
        onOptionsChanged();
    });
    return form_;
}

QWidget* TrainDialog::buildDatasetRow() {
    datasetEdit_->setObjectName("trainData");
    datasetEdit_->setPlaceholderText(tr("This project"));
    datasetEdit_->setToolTip(tr("A data set on disk, in any format that can be imported"));
    datasetEdit_->setClearButtonEnabled(true);
    connect(datasetEdit_, &QLineEdit::textChanged, this, &TrainDialog::onOptionsChanged);

    auto* browseButton = new QPushButton(tr("Choose"));
    browseButton->setToolTip(tr("Browse for a data set"));
    datasetEdit_->setAccessibleName(tr("Data set"));
    browseButton->setAutoDefault(false);
    browseButton->setMenu(new QMenu(browseButton));
    const auto setDatasetPath = [this](const QString& path) {
        if (!path.isEmpty()) datasetEdit_->setText(path);
    };
    browseButton->menu()->addAction(tr("A Folder…"), this, [this, setDatasetPath] {
        setDatasetPath(QFileDialog::getExistingDirectory(this, tr("Data Set")));
    });
    browseButton->menu()->addAction(tr("An Archive or Annotation File…"), this, [this, setDatasetPath] {
        setDatasetPath(QFileDialog::getOpenFileName(this, tr("Data Set")));
    });

    auto* container = new QWidget;
    auto* row = new QHBoxLayout(container);
    row->setContentsMargins({});
    row->addWidget(datasetEdit_, 1);
    row->addWidget(browseButton);
    return container;
}

void TrainDialog::onOptionsChanged() {
    const TrainOptions defaults = training_.makeDefaultOptions();
    options_.dataset =
        datasetEdit_->text().isEmpty() ? defaults.dataset : std::filesystem::absolute(toPath(datasetEdit_->text()));
    options_.runDirectory = defaults.runDirectory;
    updateContinuation();
    commandLineView_->setPlainText(formatShellCommand(makeTrainArguments(options_)));
    dataCheck_.cancel();
    exampleGallery_->setImages({});
    setPlaceholder(*exampleGallery_,
                   tr("“Check and Show Examples” tries the data, and shows what each stage would learn from."));
    try {
        recipeSummaryLabel_->setText(formatRecipeSummary(options_));
        showMessage({}, false);
    } catch (const Error& error) {
        recipeSummaryLabel_->clear();
        showMessage(QString::fromUtf8(error.what()), true);
    }
}

void TrainDialog::updateContinuation() {
    const std::string oldStart = options_.start;
    TrainOptions continuedOptions = options_;
    const auto run = training_.applyContinuation(continuedOptions);
    if (options_.start == continuationStart_) options_.start.clear();
    continuationStart_ = run && continueCheckBox_->isChecked() ? continuedOptions.start : "";
    if (!continuationStart_.empty()) options_.start = continuationStart_;
    if (options_.start != oldStart) form_->refresh();
    form_->formLayout()->setRowVisible(continueCheckBox_, run.has_value());
    if (run) continueCheckBox_->setText(tr("Continue from %1").arg(escapeMnemonics(toQString(run->root.filename()))));
}

void TrainDialog::startDataCheck() {
    if (!waitForQueuedEdits(context_)) return;
    context_.workspace.session().autoSaver().flush();
    exampleGallery_->setImages({});
    setPlaceholder(*exampleGallery_, tr("Checking the data…"));
    showMessage({}, false);
    dataCheck_.start(options_);
}

void TrainDialog::showMessage(const QString& message, bool isError) {
    QPalette messagePalette = palette();
    if (isError) messagePalette.setColor(QPalette::Text, getErrorColor());
    checkResultView_->setPalette(messagePalette);
    checkResultView_->setPlainText(message);
}

void TrainDialog::accept() {
    if (!waitForQueuedEdits(context_)) return;
    try {
        readRecipe(options_);
        options_.runDirectory = training_.makeDefaultOptions().runDirectory;
        dataCheck_.cancel();
        training_.startRun(options_);
        QDialog::accept();
    } catch (const Error& error) {
        showMessage(QString::fromUtf8(error.what()), true);
    }
}

}  // namespace dn::ui
