#include <QCoreApplication>
#include <QHBoxLayout>
#include <QHeaderView>
#include <QTableView>

#include "core/domain/translation.h"
#include "core/image/resample.h"
#include "core/review/trained_model.h"
#include "ui/common/charts/confusion_matrix_model.h"
#include "ui/common/widgets/widget_utils.h"
#include "ui/features/training/gallery.h"
#include "ui/features/training/run_page.h"
#include "ui/features/training/run_pages.h"
#include "ui/shell/feature_context.h"

namespace dn::ui {
namespace {

constexpr std::int64_t maxViewerPixels = 1'000'000;

class ConfusionPage : public RunPage {
    Q_DECLARE_TR_FUNCTIONS(ConfusionPage)

public:
    ConfusionPage(const RunListModel& runs, const FeatureContext& context) : RunPage(runs), context_(context) {
        table_->setObjectName("confusionMatrix");
        table_->setAccessibleName(tr("Confusion matrix"));
        table_->setModel(matrixModel_);
        table_->setSelectionMode(QAbstractItemView::SingleSelection);
        table_->setFocusPolicy(Qt::TabFocus);
        table_->setTabKeyNavigation(false);
        table_->horizontalHeader()->setTextElideMode(Qt::ElideRight);
        setPlaceholder(*table_, tr("The confusion matrix appears here after the first validation."));
        setPlaceholder(*imageList_, tr("Choose a cell to list its images."));
        imageList_->setObjectName("confusionImages");
        imageList_->setAccessibleName(tr("Images behind the cell"));
        imageList_->setFocusPolicy(Qt::TabFocus);
        imageList_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        imageList_->setTextElideMode(Qt::ElideMiddle);
        auto* row = new QHBoxLayout(this);
        row->setContentsMargins({});
        row->setSpacing(2);
        row->addWidget(table_, 2);
        row->addWidget(imageList_, 1);
        for (const auto signal : {&QTableView::clicked, &QTableView::activated}) {
            connect(table_, signal, this, &ConfusionPage::listCellImages);
        }
        connect(imageList_, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
            if (item != nullptr) openImage(item->data(Qt::UserRole).toString().toStdString());
        });
    }

private:
    void showRun(const Run& run) override {
        const auto& validations = run.history->validations;
        // A resumed run may have scored its best weights again, in a row of a later step.
        const auto best = std::ranges::find_last(validations, true, &MetricRow::isBest).begin();
        const bool hasBestValidation = best != validations.end() && run.report.status.bestMeanIou;
        const std::pair key(run.directory.root, hasBestValidation ? best->seconds : -1);
        if (std::exchange(displayedKey_, key) == key) return;
        imageNames_ = run.report.status.validationImages;
        matrixModel_->setCounts(run.report.status.classes,
                                hasBestValidation ? best->confusion : std::vector<ConfusionCount>());
        imageList_->clear();
    }

    void listCellImages(const QModelIndex& cell) {
        imageList_->clear();
        for (const ConfusionCount& count : matrixModel_->getPerImageCounts(cell)) {
            if (count.imageIndex < 0 || count.imageIndex >= std::ssize(imageNames_)) continue;
            const QString name = QString::fromStdString(imageNames_[count.imageIndex]);
            auto* item = new QListWidgetItem(tr("%L1 px  %2").arg(count.pixelCount).arg(name), imageList_);
            item->setData(Qt::UserRole, name);
        }
        imageList_->setCurrentRow(0);
    }

    /// Opens the image in the editor if it belongs to the project, otherwise in a separate viewer window.
    void openImage(const std::string& name) {
        const Project* project = context_.workspace.session().project();
        if (project == nullptr) return;
        const auto loadSample = [this, name, run = RunDirectory{displayedKey_.first},
                                 directory = project->directory()](const Task& task) -> JobRunner::Callback {
            const Dataset dataset = openValidationDataset(run, task);
            const auto sample = std::ranges::find(dataset.samples, name, &Sample::name);
            if (sample == dataset.samples.end()) throw Error(name, i18n::tr("the image is no longer in the data set"));
            const Image fullImage = sample->readImage();
            const Image image =
                resampleImage(fullImage, fullImage.bounds(), shrinkToArea(fullImage.size(), maxViewerPixels));
            return [this, relativePath = sample->imageFile.lexically_relative(directory).generic_string(),
                    rendering = renderLabelOverlay(image, sample->readLabels().classes, dataset.classes), name] {
                if (context_.workspace.navigator().images().contains(relativePath))
                    return context_.workspace.navigator().showImage(relativePath);
                showInViewer({tr("%1, with its labels").arg(QString::fromStdString(name)), rendering});
            };
        };
        jobRunner_.cancelJobs();
        jobRunner_.enqueueJob(loadSample,
                              [this](const QString& reason) { emit context_.workspace.statusMessage(reason); });
    }

    void showInViewer(const CaptionedImage& image) {
        if (viewer_ == nullptr) {
            viewer_ = new Gallery(Gallery::TopToBottom);
            viewer_->setObjectName("confusionViewer");
            viewer_->setParent(this, Qt::Tool);
            viewer_->setWindowTitle(tr("Validation Image"));
            viewer_->resize(720, 600);
        }
        viewer_->setImages({image});
        viewer_->show();
    }

    const FeatureContext& context_;
    ConfusionMatrixModel* matrixModel_ = new ConfusionMatrixModel(this);
    QTableView* table_ = new QTableView;
    QListWidget* imageList_ = new QListWidget;
    Gallery* viewer_ = nullptr;
    std::vector<std::string> imageNames_;
    std::pair<std::filesystem::path, double> displayedKey_;  ///< Run directory and the validation's elapsed seconds.
    JobRunner jobRunner_;
};

}  // namespace

QWidget* makeConfusionPage(const RunListModel& runs, const FeatureContext& context) {
    return new ConfusionPage(runs, context);
}

}  // namespace dn::ui
