#include <QCoreApplication>
#include <QLabel>
#include <QSlider>
#include <QVBoxLayout>

#include "core/io/image_file.h"
#include "ui/common/widgets/widget_utils.h"
#include "ui/features/training/gallery.h"
#include "ui/features/training/run_page.h"
#include "ui/features/training/run_pages.h"

namespace dn::ui {
namespace {

class PreviewPage : public RunPage {
    Q_DECLARE_TR_FUNCTIONS(PreviewPage)

public:
    explicit PreviewPage(const RunListModel& runs) : RunPage(runs) {
        gallery_->setObjectName("runPreviews");
        gallery_->setAccessibleName(tr("Predictions on validation images"));
        slider_->setObjectName("previewStep");
        slider_->setAccessibleName(tr("Validation"));
        slider_->setToolTip(tr("Go back through the run's validations"));
        slider_->setRange(0, 0);
        slider_->setPageStep(1);
        auto* row = new QHBoxLayout;
        row->addWidget(slider_, 1);
        row->addWidget(captionLabel_);
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins(2, 2, 2, 2);
        column->setSpacing(2);
        column->addWidget(gallery_, 1);
        column->addLayout(row);
        connect(slider_, &QSlider::valueChanged, this, [this] { showCurrentRun(); });
    }

private:
    void showRun(const Run& run) override {
        const auto& validations = run.history->validations;
        const bool shouldShowLatest =
            slider_->value() == slider_->maximum() || run.directory.root != displayedKey_.first;
        const QSignalBlocker signalBlocker(slider_);
        slider_->setMaximum(std::max(0, static_cast<int>(validations.size()) - 1));
        slider_->setEnabled(validations.size() > 1);
        if (shouldShowLatest) slider_->setValue(slider_->maximum());

        const MetricRow* row = validations.empty() ? nullptr : &validations[slider_->value()];
        const std::pair key(run.directory.root, row != nullptr ? row->seconds : -1);
        if (std::exchange(displayedKey_, key) == key) return;
        jobRunner_.cancelJobs();
        captionLabel_->setText(
            row != nullptr ? tr("Step %L1: mean IoU %L2").arg(row->step).arg(row->meanIou.value_or(0), 0, 'f', 3) : "");
        if (row == nullptr) return showPlaceholder(tr("Predictions appear here after the first validation."));
        jobRunner_.enqueueJob(
            [this, run, step = row->step](const Task&) {
                return [this, previews = readPreviews(run, step)] { gallery_->setImages(previews); };
            },
            [this](const QString& reason) { showPlaceholder(reason); });
    }

    static std::vector<CaptionedImage> readPreviews(const Run& run, std::int64_t step) {
        const RunStatus& status = run.report.status;
        std::vector<CaptionedImage> previews;
        for (std::size_t imageIndex = 0; imageIndex < status.validationImages.size(); ++imageIndex) {
            const auto makePreviewPath = [&](const std::string& suffix) {
                return run.directory.previewsDirectory() / (std::to_string(imageIndex) + suffix);
            };
            const auto predictionPath = makePreviewPath("-" + std::to_string(step) + ".png");
            if (imageIndex > 0 && !exists(predictionPath)) break;
            const Image image = readImage(makePreviewPath(".jpg"));
            previews.push_back(
                {tr("%1: labels").arg(QString::fromStdString(status.validationImages[imageIndex])),
                 renderLabelOverlay(image, readLabelMap(makePreviewPath("-truth.png")), status.classes)});
            previews.push_back(
                {tr("prediction"), renderLabelOverlay(image, readLabelMap(predictionPath), status.classes)});
        }
        return previews;
    }

    void showPlaceholder(const QString& reason) {
        gallery_->setImages({});
        setPlaceholder(*gallery_, reason);
    }

    Gallery* gallery_ = new Gallery(Gallery::LeftToRight);
    QSlider* slider_ = new QSlider(Qt::Horizontal);
    QLabel* captionLabel_ = new QLabel;
    std::pair<std::filesystem::path, double> displayedKey_;  ///< Run directory and the validation's elapsed seconds.
    JobRunner jobRunner_;
};

class ExamplesPage : public RunPage {
    Q_DECLARE_TR_FUNCTIONS(ExamplesPage)

public:
    explicit ExamplesPage(const RunListModel& runs) : RunPage(runs) {
        gallery_->setObjectName("runExamples");
        gallery_->setAccessibleName(tr("Training examples"));
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->addWidget(gallery_);
    }

private:
    void showRun(const Run& run) override {
        const std::pair key(run.directory.root, run.report.phase);
        if (std::exchange(displayedKey_, key) == key) return;
        gallery_->setImages({});
        setPlaceholder(*gallery_, tr("What the network learns from appears here once the run has started."));
        jobRunner_.cancelJobs();
        if (run.directory.root.empty()) return;
        jobRunner_.enqueueJob(
            [this, directory = run.directory](const Task&) {
                return [this, sheets = readExampleSheets(directory)] { gallery_->setImages(sheets); };
            },
            [this](const QString& reason) { setPlaceholder(*gallery_, reason); });
    }

    Gallery* gallery_ = new Gallery(Gallery::TopToBottom);
    std::pair<std::filesystem::path, RunPhase> displayedKey_;
    JobRunner jobRunner_;
};

}  // namespace

QWidget* makePreviewPage(const RunListModel& runs) { return new PreviewPage(runs); }

QWidget* makeExamplesPage(const RunListModel& runs) { return new ExamplesPage(runs); }

}  // namespace dn::ui
