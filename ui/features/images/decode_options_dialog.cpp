#include <QComboBox>
#include <QCoreApplication>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

#include "core/io/intensity.h"
#include "ui/common/widgets/widget_utils.h"
#include "ui/shell/feature_context.h"

namespace dn::ui {
namespace {

/// Edits the project's decode options: how TIFF pages are interpreted, and the intensity range of 16-bit images.
class DecodeOptionsDialog : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(DecodeOptionsDialog)

public:
    explicit DecodeOptionsDialog(const FeatureContext& context)
        : QDialog(&context.rootWidget), workspace_(context.workspace) {
        setWindowTitle(tr("Pages and 16-bit Range"));
        setAttribute(Qt::WA_DeleteOnClose);
        const DecodeOptions& decodeOptions = workspace_.session().settings().decodeOptions;
        pageModeCombo_->addItems(
            {tr("As the file says, or else images"), tr("Separate images"), tr("Channels of one image")});
        pageModeCombo_->setCurrentIndex(static_cast<int>(decodeOptions.pageMode));
        pageModeCombo_->setToolTip(tr("Channels are shown in red, green, blue, grey, cyan, magenta and yellow"));
        rangeEdit_->setText(formatIntensityRange(decodeOptions.intensity));
        rangeEdit_->setPlaceholderText("0-4095");
        rangeEdit_->setToolTip(
            tr("The stored values that become black and white; with commas, a range for each channel"));
        auto* measureButton = new QPushButton(tr("&Measure the Images"));
        measureButton->setToolTip(tr("Choose a range from a sample of the project's 16-bit images"));
        measureButton->setAutoDefault(false);
        const IntensityRanges& modelIntensity = workspace_.session().modelDecodeOptions().intensity;
        statusLabel_->setText(modelIntensity.empty()
                                  ? tr("One range serves every 16-bit image, on screen and in training.")
                                  : tr("The model in use was trained with %1, and the screen shows what it sees. "
                                       "Another range takes effect in the next training.")
                                        .arg(formatIntensityRange(modelIntensity)));
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
        auto* form = new QFormLayout(this);
        form->addRow(tr("A TIFF's &pages are"), pageModeCombo_);
        form->addRow(tr("16-bit &range"), rangeEdit_);
        form->addRow(QString(), measureButton);
        form->addRow(statusLabel_);
        form->addRow(buttons);
        connect(measureButton, &QPushButton::clicked, this, &DecodeOptionsDialog::measureIntensityFromImages);
        connect(pageModeCombo_, &QComboBox::activated, this, [this] {
            if (!rangeEdit_->isModified()) measureIntensityFromImages();
        });
        connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    }

    void accept() override {
        try {
            const DecodeOptions decodeOptions{
                selectedPageMode(),
                RawDecodeOptions{.intensity = rangeEdit_->text().remove(' ').toStdString()}.parse().intensity};
            workspace_.editor().changeDecodeOptions(decodeOptions);
            QDialog::accept();
        } catch (const Error& error) {
            statusLabel_->setText(ProjectSession::tr("Not changed: %1.").arg(QString::fromUtf8(error.what())));
        }
    }

private:
    static QString formatIntensityRange(const IntensityRanges& intensity) {
        return QString::fromStdString(RawDecodeOptions::fromDecodeOptions({.intensity = intensity}).intensity);
    }

    TiffPageMode selectedPageMode() const { return static_cast<TiffPageMode>(pageModeCombo_->currentIndex()); }

    void measureIntensityFromImages() {
        constexpr std::size_t maxSampleCount = 256;
        std::vector<std::filesystem::path> files;
        for (const std::string& name : sampleEvenly(workspace_.navigator().images().names(), maxSampleCount))
            files.push_back(workspace_.session().project()->imageFile(name));
        rangeEdit_->clear();
        jobRunner_.cancelJobs();
        jobRunner_.enqueueJob(
            [this, files, pageMode = selectedPageMode()](const Task& task) {
                return [this, measuredIntensity = measureIntensity(files, pageMode, task)] {
                    rangeEdit_->setText(formatIntensityRange(measuredIntensity));
                    if (measuredIntensity.empty())
                        statusLabel_->setText(tr("No 16-bit image was found, so no range is needed."));
                };
            },
            [this](const QString& reason) { statusLabel_->setText(reason); });
    }

    Workspace& workspace_;
    QComboBox* pageModeCombo_ = new QComboBox;
    QLineEdit* rangeEdit_ = new QLineEdit;
    QLabel* statusLabel_ = makePlainLabel();
    JobRunner jobRunner_;
};

}  // namespace

void addReadingCommand(const FeatureContext& context) {
    context.actionRegistry.menu(Menu::image).addSeparator();

    context.actionRegistry.addAction(
        Menu::image,
        {"image.reading", DecodeOptionsDialog::tr("Pages and 16-&bit Range…"), {}, {}, Requirement::writableProject},
        [&context] { (new DecodeOptionsDialog(context))->open(); });
}

}  // namespace dn::ui
