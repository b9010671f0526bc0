#include "ui/shell/welcome_page.h"

#include <QDir>
#include <QLabel>
#include <QPushButton>
#include <QVBoxLayout>

#include "ui/common/formatting.h"
#include "ui/common/theme.h"
#include "ui/shell/main_window.h"
#include "ui/shell/recent_projects.h"

namespace dn::ui {
namespace {

QLabel* makeCenteredLabel(const QString& text, const char* role) {
    auto* label = new QLabel(text);
    label->setAlignment(Qt::AlignCenter);
    label->setProperty("role", role);
    return label;
}

}  // namespace

WelcomePage::WelcomePage(MainWindow& window) : window_(window), recentProjectsLayout_(new QVBoxLayout) {
    QLabel* logo = makeCenteredLabel({}, "");
    logo->setPixmap(loadThemedIcon("application").pixmap(84));

    auto* buttons = new QHBoxLayout;
    buttons->addStretch();
    for (const char* id : {"file.openFolder", "file.openImages", sampleProjectCommandId}) {
        const QAction* action = window.actionRegistry().findAction(id);
        if (action == nullptr) continue;
        auto* button = new QPushButton(action->icon(), ' ' + removeMnemonic(action->text()));
        button->setProperty("role", buttons->count() == 1 ? "primary" : "large");
        button->setToolTip(action->toolTip());
        connect(button, &QPushButton::clicked, action, &QAction::trigger);
        button->setAutoDefault(true);  // Lets Enter activate the focused button.
        if (focusProxy() == nullptr) setFocusProxy(button);
        buttons->addWidget(button);
    }
    buttons->addStretch();

    auto* column = new QVBoxLayout(this);
    column->setSpacing(12);
    column->addStretch(2);
    column->addWidget(logo);
    column->addWidget(makeCenteredLabel(tr("DeconvNet Workbench"), "title"));
    column->addWidget(
        makeCenteredLabel(tr("Drop a folder of images here, or open one.\n"
                             "Draw a box around an object and its mask appears. Your images are never changed."),
                          "quiet"));
    column->addSpacing(8);
    column->addLayout(buttons);
    column->addSpacing(16);
    column->addLayout(recentProjectsLayout_);
    column->addStretch(3);
    recentProjectsLayout_->setSpacing(0);
}

void WelcomePage::showEvent(QShowEvent* /*event*/) {
    while (const std::unique_ptr<QLayoutItem> item{recentProjectsLayout_->takeAt(0)}) {
        item->widget()->hide();
        item->widget()->deleteLater();
    }
    setFocus();
    const QStringList directories = listRecentProjects().mid(0, 6);
    if (!directories.isEmpty()) recentProjectsLayout_->addWidget(makeCenteredLabel(tr("Recent projects"), "quiet"));
    for (const QString& directory : directories) {
        auto* button = new QPushButton(escapeMnemonics(fontMetrics().elidedText(directory, Qt::ElideMiddle, 520)));
        button->setProperty("role", "link");
        button->setToolTip(escapeToolTip(directory));
        button->setCursor(Qt::PointingHandCursor);
        button->setAutoDefault(true);
        connect(button, &QPushButton::clicked, this, [this, directory] { window_.open({directory}); });
        recentProjectsLayout_->addWidget(button, 0, Qt::AlignCenter);
    }
}

}  // namespace dn::ui
