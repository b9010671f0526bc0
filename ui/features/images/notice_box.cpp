#include "ui/features/images/notice_box.h"

#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QVBoxLayout>

#include "core/datasets/dataset_index.h"
#include "core/platform/qt_path.h"
#include "ui/common/formatting.h"
#include "ui/common/widgets/widget_utils.h"
#include "ui/features/images/orphan_dialog.h"
#include "ui/shell/feature_context.h"

namespace dn::ui {
namespace {

class NoticeBox : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(NoticeBox)

public:
    explicit NoticeBox(const FeatureContext& context) : context_(context) {
        datasetLabel_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        orphanButton_->setObjectName("orphanButton");
        orphanButton_->setToolTip(tr("Relink or drop the labels whose image is missing"));
        projectButton_->setObjectName("nestedProjectButton");
        projectButton_->setToolTip(
            tr("These subdirectories are separate projects, so their images are not listed here"));
        projectButton_->setMenu(projectMenu_);
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->addWidget(datasetLabel_);
        column->addWidget(orphanButton_);
        column->addWidget(projectButton_);

        const ImageNavigator& navigator = context.workspace.navigator();
        connect(&navigator, &ImageNavigator::noticesChanged, this, &NoticeBox::refresh);
        // Reading an image's labels may add problems.
        connect(&navigator, &ImageNavigator::documentChanged, this, &NoticeBox::refresh);
        connect(projectMenu_, &QMenu::aboutToShow, this, &NoticeBox::listProjects);
        connect(orphanButton_, &QPushButton::clicked, this,
                [this] { (new OrphanDialog(context_.workspace, window()))->open(); });
        refresh();
    }

private:
    void refresh() {
        const ProjectNotices& notices = context_.workspace.navigator().notices();
        orphanButton_->setText(tr("Orphaned Labels (%L1)…").arg(notices.orphans.size()));
        orphanButton_->setVisible(!notices.orphans.empty());
        projectButton_->setText(tr("Open Nested Project (%L1)").arg(notices.nestedProjects.size()));
        projectButton_->setVisible(!notices.nestedProjects.empty());
        const QString description = describeDataset(notices);
        datasetLabel_->setText(description);
        datasetLabel_->setToolTip(escapeToolTip(description));
        datasetLabel_->setVisible(!description.isEmpty());
        setVisible(!description.isEmpty() || !notices.orphans.empty() || !notices.nestedProjects.empty());
    }

    static QString describeDataset(const ProjectNotices& notices) {
        if (!notices.datasetError.isEmpty())
            return tr("The dataset's labels are not shown. %1").arg(notices.datasetError);
        if (!notices.dataset) return {};
        QString text = tr("Dataset: %1. Your edits leave its files unchanged.")
                           .arg(QString::fromStdString(notices.dataset->formatTitle.text()));
        if (const std::vector<Message> problems = notices.dataset->diagnostics->problems(); !problems.empty())
            text += '\n' + tr("Problems: %L1. The first: %2")
                               .arg(problems.size())
                               .arg(QString::fromStdString(problems.front().text()));
        return text;
    }

    void listProjects() {
        projectMenu_->clear();
        for (const std::string& name : context_.workspace.navigator().notices().nestedProjects) {
            const QString directory = toQString(context_.workspace.session().request().directory / name);
            projectMenu_->addAction(escapeMnemonics(QString::fromStdString(name)), this,
                                    [this, directory] { context_.host.open({directory}); });
        }
    }

    const FeatureContext& context_;
    QLabel* datasetLabel_ = makePlainLabel("datasetNotice");
    QPushButton* orphanButton_ = new QPushButton;
    QPushButton* projectButton_ = new QPushButton;
    QMenu* projectMenu_ = new QMenu(this);
};

}  // namespace

QWidget* makeNoticeBox(const FeatureContext& context) { return new NoticeBox(context); }

}  // namespace dn::ui
