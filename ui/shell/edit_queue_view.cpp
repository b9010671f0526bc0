#include <QBoxLayout>
#include <QCoreApplication>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QStatusBar>

#include "ui/canvas/highlight.h"
#include "ui/canvas/markers.h"
#include "ui/common/formatting.h"
#include "ui/common/widgets/widget_utils.h"
#include "ui/shell/main_window.h"

namespace dn::ui {
namespace {

/// Draws the current image's queued edits.
class QueuedEditLayer : public Layer {
public:
    explicit QueuedEditLayer(MainWindow& window) : Layer(&window), window_(window), workspace_(window.workspace()) {
        connect(&workspace_.navigator(), &ImageNavigator::documentChanged, this, &QueuedEditLayer::collectPreviews);
        connect(&workspace_.editor(), &EditController::editQueueChanged, this, &QueuedEditLayer::collectPreviews);
    }

    void blend(const RenderTarget& frame) const override {
        if (!areLabelsVisible()) return;
        for (const Preview& preview : previews_) {
            const Rgb color = preview.classId == unpaintedId
                                  ? Rgb{}
                                  : getLabelColor(workspace_.session().settings(), preview.classId);
            preview.mask.blend(frame, color, window_.maskStyle().computeFillAlpha(0.7),
                               preview.box.empty() ? Highlight::Outline::solid : Highlight::Outline::dashed);
        }
    }

    void paint(QPainter& painter, const Viewport& view) const override {
        if (!areLabelsVisible()) return;
        for (const Preview& preview : previews_) {
            if (preview.box.empty()) continue;
            const QRectF outline = view.mapToWidget(preview.box).adjusted(-2, -2, 2, 2);
            const ClassInfo* info = workspace_.session().settings().findClass(preview.classId);
            const QString caption = QString::fromStdString(info != nullptr ? info->name : "") + u'…';
            drawBox(painter, outline, 1, false);
            drawTag(painter, computeTagRect(painter, outline, caption), caption, false);
        }
    }

private:
    struct Preview {
        Highlight mask;
        Box box;
        ClassId classId;
    };

    bool areLabelsVisible() const { return window_.labelLayer().isVisible() && !window_.maskStyle().hidden(); }

    void collectPreviews() {
        previews_.clear();
        if (const Document* document = workspace_.navigator().document()) {
            for (const Edit* edit : document->queuedEdits())
                previews_.push_back({Highlight(edit->preview.region), edit->preview.box, edit->preview.classId});
        }
        emit changed();
    }

    MainWindow& window_;
    Workspace& workspace_;
    std::vector<Preview> previews_;
};

/// Lists failed edits until it is dismissed. It appears while the user is drawing, so it overlays the canvas: it must
/// not take keyboard focus, as a dialog would, or change the layout.
class EditFailureBanner : public QFrame {
    Q_DECLARE_TR_FUNCTIONS(EditFailureBanner)

public:
    explicit EditFailureBanner(Workspace& workspace) {
        setObjectName("editFailureBanner");
        setStyleSheet("QFrame { background: #b3261e; color: white; border-radius: 4px; }");
        setAttribute(Qt::WA_NoMousePropagation);
        setCursor(Qt::ArrowCursor);
        auto* dismissButton = new QPushButton(tr("Dismiss"));
        dismissButton->setToolTip(tr("Clear this list of failed edits"));
        dismissButton->setFocusPolicy(Qt::TabFocus);
        auto* row = new QHBoxLayout(this);
        row->addWidget(label_, 1);
        row->addWidget(dismissButton);
        hide();

        connect(dismissButton, &QPushButton::clicked, this, &EditFailureBanner::clearFailures);
        connect(&workspace, &Workspace::projectChanged, this, &EditFailureBanner::clearFailures);
        connect(&workspace.editor(), &EditController::editFailed, this, &EditFailureBanner::addFailure);
    }

private:
    void addFailure(const QString& message) {
        constexpr qsizetype maxLineCount = 8;
        messages_ << message;
        QStringList lines = messages_.mid(0, maxLineCount);
        if (messages_.size() > maxLineCount) lines << tr("…and %1 more").arg(messages_.size() - maxLineCount);
        label_->setText(lines.join(u'\n'));
        label_->setToolTip(escapeToolTip(messages_.join(u'\n')));
        show();
    }

    void clearFailures() {
        messages_.clear();
        hide();
    }

    QLabel* label_ = makePlainLabel("editFailures");
    QStringList messages_;
};

}  // namespace

/// Shows the queued edits on the canvas, their count in the status bar, and those that failed.
void addEditQueueView(MainWindow& window) {
    Workspace& workspace = window.workspace();
    window.canvas().addLayer(new QueuedEditLayer(window), Layer::labelLevel + 1);

    auto* overlay = new QVBoxLayout(&window.canvas());
    overlay->addStretch();
    overlay->addWidget(new EditFailureBanner(workspace));

    auto* countLabel = new QLabel;
    countLabel->setObjectName("queuedEditCount");
    window.statusBar()->addPermanentWidget(countLabel);
    QObject::connect(&workspace.editor(), &EditController::editQueueChanged, countLabel, [&workspace, countLabel] {
        const int count = workspace.editor().queuedEditCount();
        countLabel->setText(count > 0 ? MainWindow::tr("Queued edits: %1").arg(count) : QString());
    });
}

}  // namespace dn::ui
