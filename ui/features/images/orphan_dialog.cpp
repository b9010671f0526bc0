#include "ui/features/images/orphan_dialog.h"

#include <QDialogButtonBox>
#include <QGridLayout>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>

#include "core/io/image_file.h"
#include "core/platform/qt_path.h"
#include "core/project/storage/maintenance.h"
#include "ui/common/widgets/widget_utils.h"

namespace dn::ui {
namespace {

/// Keeps the name's bytes, which need not be UTF-8.
void addNameItem(QListWidget& list, const std::string& name) {
    (new QListWidgetItem(QString::fromStdString(name), &list))->setData(Qt::UserRole, QByteArray::fromStdString(name));
}

std::string getItemName(const QListWidgetItem& item) { return item.data(Qt::UserRole).toByteArray().toStdString(); }

bool hasImageSize(const std::filesystem::path& file, Size size) {
    try {
        return readImageSize(file) == size;
    } catch (const Error&) {
        return false;
    }
}

}  // namespace

OrphanDialog::OrphanDialog(Workspace& workspace, QWidget* parent)
    : QDialog(parent),
      workspace_(workspace),
      orphanList_(new QListWidget),
      imageList_(new QListWidget),
      messageLabel_(makePlainLabel("orphanMessage")),
      relinkButton_(new QPushButton(tr("Relink"))),
      dropButton_(new QPushButton(tr("Drop"))) {
    setObjectName("orphanDialog");
    setWindowTitle(tr("Orphaned Labels"));
    setAttribute(Qt::WA_DeleteOnClose);
    orphanList_->setObjectName("orphanList");
    orphanList_->setAccessibleName(tr("Labels whose image is missing"));
    orphanList_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    imageList_->setObjectName("relinkImageList");
    imageList_->setAccessibleName(tr("Unlabeled images of the same size"));
    relinkButton_->setToolTip(tr("Give the selected labels to the selected image"));
    dropButton_->setToolTip(tr("Move the selected labels to .deconvnet/replaced"));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    auto* grid = new QGridLayout(this);
    for (QListWidget* list : {orphanList_, imageList_}) {
        const int column = list == orphanList_ ? 0 : 1;
        list->setUniformItemSizes(true);
        grid->addWidget(makePlainLabel({}, list->accessibleName()), 0, column);
        grid->addWidget(list, 1, column);
    }
    buttons->addButton(relinkButton_, QDialogButtonBox::ActionRole);
    buttons->addButton(dropButton_, QDialogButtonBox::ActionRole);
    grid->addWidget(messageLabel_, 2, 0, 1, 2);
    grid->addWidget(buttons, 3, 0, 1, 2);

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(&workspace.navigator(), &ImageNavigator::noticesChanged, this, &OrphanDialog::listOrphans);
    connect(orphanList_, &QListWidget::itemSelectionChanged, this, &OrphanDialog::listCandidates);
    connect(imageList_, &QListWidget::itemSelectionChanged, this, &OrphanDialog::updateButtons);
    connect(&jobRunner_, &JobRunner::failed, messageLabel_, &QLabel::setText);
    connect(relinkButton_, &QPushButton::clicked, this, [this] {
        changeOrphans([image = getItemName(*imageList_->selectedItems().front())](const Project& project,
                                                                                  const std::string& storedName) {
            relinkOrphan(project, storedName, image);
            return tr("The labels now belong to %1.").arg(QString::fromStdString(image));
        });
    });
    connect(dropButton_, &QPushButton::clicked, this, [this] {
        changeOrphans([](const Project& project, const std::string& storedName) {
            return tr("The labels were moved to %1.").arg(toQString(dropOrphan(project, storedName)));
        });
    });
    listOrphans();
}

void OrphanDialog::listOrphans() {
    orphanList_->clear();
    for (const std::string& name : workspace_.navigator().notices().orphans) addNameItem(*orphanList_, name);
    orphanList_->setCurrentRow(0);
    updateButtons();
}

void OrphanDialog::listCandidates() {
    jobRunner_.cancelJobs();
    imageList_->clear();
    updateButtons();
    if (orphanList_->selectedItems().size() != 1 || workspace_.session().project() == nullptr) return;
    const ImageListModel& images = workspace_.navigator().images();
    std::vector<std::string> names = images.names();
    std::erase_if(names, [&images](const std::string& name) { return isLabeled(images.record(name).status); });
    jobRunner_.replaceJobs([this, names = std::move(names), project = *workspace_.session().project(),
                            storedName = getItemName(*orphanList_->selectedItems().front())](const JobContext& job) {
        const Size size = readLabeledSize(project, storedName);
        for (const std::string& name : names) {
            job.task.throwIfStopped();
            if (hasImageSize(project.imageFile(name), size))
                job.postResult([this, name] { addNameItem(*imageList_, name); });
        }
    });
}

void OrphanDialog::updateButtons() {
    const bool isWritable = workspace_.session().isWritable();
    dropButton_->setEnabled(isWritable && !orphanList_->selectedItems().empty());
    relinkButton_->setEnabled(isWritable && !imageList_->selectedItems().empty());
}

void OrphanDialog::changeOrphans(const std::function<QString(const Project&, const std::string&)>& change) {
    std::vector<std::string> storedNames;
    for (const QListWidgetItem* item : orphanList_->selectedItems()) storedNames.push_back(getItemName(*item));
    const bool isSaved = workspace_.changeStoredLabels([&](const Project& project) {
        try {
            for (const std::string& storedName : storedNames) messageLabel_->setText(change(project, storedName));
        } catch (const Error& error) {
            messageLabel_->setText(QString::fromUtf8(error.what()));
        }
    });
    if (!isSaved) messageLabel_->setText(tr("Nothing was changed, because the latest edits are not saved yet."));
}

}  // namespace dn::ui
