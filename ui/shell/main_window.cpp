#include "ui/shell/main_window.h"

#include <QDockWidget>
#include <QDropEvent>
#include <QMimeData>
#include <QProgressDialog>
#include <QScreen>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>
#include <QStatusBar>
#include <QTimer>
#include <QToolBar>
#include <QVBoxLayout>

#include "core/platform/qt_path.h"
#include "ui/common/theme.h"
#include "ui/common/widgets/widget_utils.h"
#include "ui/inference/prompt_controller.h"
#include "ui/inference/segmentation_controller.h"
#include "ui/shell/edit_barrier.h"
#include "ui/shell/prediction_guard.h"
#include "ui/shell/problem_banner.h"
#include "ui/shell/recent_projects.h"
#include "ui/shell/tool_manager.h"
#include "ui/shell/welcome_page.h"

namespace dn::ui {
namespace {

QStringList getDroppedPaths(const QMimeData& data) {
    QStringList paths;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile()) paths << url.toLocalFile();
    }
    return paths;
}

}  // namespace

MainWindow::MainWindow(Backend backend, FeatureInstaller installFeatures)
    : backend_(std::move(backend)),
      modelManager_(new ModelManager(backend_.loadModel, this)),
      segmentationController_(new SegmentationController(*modelManager_, this)),
      promptController_(new PromptController(*modelManager_, backend_.loadPromptModel, this)),
      toolBar_(makeToolBar("main", tr("Main Tool Bar"), Qt::TopToolBarArea)),
      toolOptionsBar_(makeToolBar("options", tr("Tool Options"), Qt::TopToolBarArea)),
      toolPalette_(makeToolBar("tools", tr("Tools"), Qt::LeftToolBarArea)),
      viewSplitter_(new QSplitter),
      pages_(new QStackedWidget),
      toolManager_(new ToolManager(*this)),
      predictionGuard_(new PredictionGuard(*this)),
      featureContext_{{*workspace_, *canvas_, *maskStyle_, *labelLayer_, *toolManager_, *actionRegistry_,
                       *segmentationController_, *promptController_, *predictionGuard_, *this},
                      *this,
                      backend_,
                      *modelManager_,
                      *suggestionLayer_} {
    setAcceptDrops(true);
    setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    // Let the bottom docks span the full window width.
    setCorner(Qt::BottomLeftCorner, Qt::BottomDockWidgetArea);
    setCorner(Qt::BottomRightCorner, Qt::BottomDockWidgetArea);
    connect(actionRegistry_, &ActionRegistry::failed, this, &MainWindow::showError);
    connect(workspace_, &Workspace::projectChanged, this, &MainWindow::onProjectChanged);
    connect(&workspace_->navigator(), &ImageNavigator::documentChanged, this, &MainWindow::onDocumentChanged);
    connect(&workspace_->navigator(), &ImageNavigator::currentImageNameChanged, this, &MainWindow::updateWindowTitle);
    connect(&workspace_->session().autoSaver(), &AutoSaver::stateChanged, this, &MainWindow::updateWindowTitle);
    connect(&workspace_->session().autoSaver(), &AutoSaver::conflictBackedUp, this, &MainWindow::showError);
    connect(&workspace_->navigator(), &ImageNavigator::imageUnavailable, canvas_, &Canvas::setPlaceholder);
    connect(modelManager_, &ModelManager::noticeReported, workspace_, &Workspace::statusMessage);
    connect(segmentationController_, &SegmentationController::noticeReported, workspace_, &Workspace::statusMessage);
    connect(promptController_, &PromptController::noticeReported, workspace_, &Workspace::statusMessage);

    createCentralWidget();
    installFeatures(*this);
    pages_->addWidget(new WelcomePage(*this));

    const QSettings settings;
    if (!restoreGeometry(settings.value("window/geometry").toByteArray())) {
        resize(QSize(1500, 940).boundedTo(screen()->availableSize()));
    }
    // The default layout. Qt would divide the height in proportion to the minimum sizes.
    QList<QDockWidget*> docks = findChildren<QDockWidget*>(Qt::FindDirectChildrenOnly);
    docks.removeIf([this](QDockWidget* dock) { return dockWidgetArea(dock) != Qt::RightDockWidgetArea; });
    std::ranges::sort(docks, {}, [](const QDockWidget* dock) { return dock->sizeHint().height(); });
    for (QDockWidget* dock : docks) resizeDocks({dock}, {dock->sizeHint().height()}, Qt::Vertical);
    restoreState(settings.value("window/layout").toByteArray());
    onProjectChanged();
}

MainWindow::~MainWindow() {
    canvas_->blockSignals(true);  // Losing focus would emit a button release from the keyboard cursor.
    // Children are destroyed in order, so reparent the ones that features use, to destroy them last.
    workspace_->session().autoSaver().disconnect();
    workspace_->session().disconnect();
    workspace_->navigator().disconnect();
    workspace_->editor().disconnect();
    for (QObject* child :
         std::initializer_list<QObject*>{promptController_, segmentationController_, modelManager_, workspace_}) {
        child->disconnect();
        child->setParent(nullptr);
        child->setParent(this);
    }
}

QToolBar* MainWindow::makeToolBar(const QString& id, const QString& title, Qt::ToolBarArea area) {
    auto* toolBar = new QToolBar(title, this);
    toolBar->setObjectName("toolBar." + id);
    toolBar->setMovable(false);
    toolBar->setIconSize(area == Qt::TopToolBarArea ? QSize(20, 20) : QSize(24, 24));
    toolBar->toggleViewAction()->setVisible(false);
    addToolBar(area, toolBar);
    return toolBar;
}

void MainWindow::createCentralWidget() {
    canvas_->addLayer(suggestionLayer_, Layer::predictionLevel);
    canvas_->addLayer(labelLayer_, Layer::labelLevel);
    viewSplitter_->addWidget(canvas_);
    viewSplitter_->setChildrenCollapsible(false);

    auto* page = new QWidget;
    auto* pageLayout = new QVBoxLayout(page);
    pageLayout->setContentsMargins({});
    pageLayout->setSpacing(0);
    pageLayout->addWidget(new ProblemBanner(*this));
    pageLayout->addWidget(viewSplitter_, 1);
    pages_->addWidget(page);
    setCentralWidget(pages_);
}

QDockWidget* MainWindow::addPanel(const QString& id, const QString& title, QWidget* content, Qt::DockWidgetArea area) {
    auto* dock = new QDockWidget(title, this);
    dock->setObjectName("panel." + id);
    dock->setWidget(content);
    addDockWidget(area, dock);
    return dock;
}

void MainWindow::tabifyPanel(QDockWidget* panel, const QString& frontPanelId) {
    auto* frontPanel = findChild<QDockWidget*>("panel." + frontPanelId);
    if (frontPanel == nullptr) return;
    tabifyDockWidget(frontPanel, panel);
    frontPanel->raise();
}

void MainWindow::addViewBar(QWidget* bar) {
    auto* pageLayout = qobject_cast<QBoxLayout*>(viewSplitter_->parentWidget()->layout());
    pageLayout->insertWidget(pageLayout->indexOf(viewSplitter_), bar);
}

void MainWindow::addStatusWidget(QWidget* widget) { statusBar()->addPermanentWidget(widget); }

QAction* MainWindow::addCanvasAction(ActionRegistry::ActionSpec spec, std::function<void()> handler) {
    spec.requirement = Requirement::image;
    QAction* action = actionRegistry_->addAction(Menu::edit, spec, std::move(handler));
    action->setShortcutContext(Qt::WidgetShortcut);
    canvas_->addAction(action);
    return action;
}

bool MainWindow::open(const QStringList& paths) {
    if (paths.isEmpty()) return false;
    try {
        const OpenRequest request = OpenRequest::fromPaths(paths);
        if (!closeProject()) return false;
        canvas_->setPlaceholder(tr("Opening…"));
        const QString directory = toQString(request.directory);
        workspace_->open(request, getLastImageName(directory).toStdString());
        addRecentProject(directory);
        return true;
    } catch (const Error& error) {
        showError(QString::fromUtf8(error.what()));
        return false;
    }
}

bool MainWindow::closeProject() {
    if (workspace_->session().project() == nullptr) return true;
    if (!waitForQueuedEdits(featureContext_)) return false;
    workspace_->session().restoreMissingSettingsFile();
    if (!resolveUnsavedChanges(*this)) return false;
    addRecentProject(toQString(workspace_->session().project()->directory()),
                     QString::fromStdString(workspace_->navigator().currentImageName()));

    QProgressDialog progress(tr("Updating the project's files…"), tr("Later"), 0, 1, this);
    progress.setWindowModality(Qt::WindowModal);
    progress.setMinimumDuration(500);
    return workspace_->close({.onProgress = [&progress](const Message&, std::int64_t done, std::int64_t total) {
        progress.setMaximum(static_cast<int>(total));
        progress.setValue(static_cast<int>(done));
        if (progress.wasCanceled()) throw Cancelled();
    }});
}

void MainWindow::showError(const QString& text) { showWarning(this, tr("DeconvNet Workbench"), text); }

void MainWindow::onDocumentChanged() {
    const Document* document = workspace_->navigator().document();
    canvas_->setImage(document != nullptr ? document->pyramid() : nullptr);
    updateActionRequirements();
}

void MainWindow::updateActionRequirements() {
    actionRegistry_->setRequirementSatisfied(Requirement::project, workspace_->session().project() != nullptr);
    actionRegistry_->setRequirementSatisfied(Requirement::writableProject, workspace_->session().isWritable());
    actionRegistry_->setRequirementSatisfied(Requirement::image, workspace_->navigator().document() != nullptr);
}

void MainWindow::onProjectChanged() {
    const bool isProjectOpen = workspace_->session().project() != nullptr;
    pages_->setCurrentIndex(isProjectOpen ? 0 : 1);
    if (isProjectOpen && !savedLayout_.isEmpty()) {
        restoreState(std::exchange(savedLayout_, {}));
        canvas_->setFocus();
    } else if (!isProjectOpen && savedLayout_.isEmpty()) {
        savedLayout_ = saveState();
        for (QDockWidget* dock : findChildren<QDockWidget*>(Qt::FindDirectChildrenOnly)) dock->hide();
        for (QToolBar* toolBar : findChildren<QToolBar*>(Qt::FindDirectChildrenOnly)) toolBar->hide();
    }
    updateWindowTitle();
    updateActionRequirements();
}

void MainWindow::updateWindowTitle() {
    QStringList parts;
    if (!workspace_->navigator().currentImageName().empty())
        parts << QString::fromStdString(workspace_->navigator().currentImageName());
    if (const Project* project = workspace_->session().project()) parts << toQString(project->directory().filename());
    parts << tr("DeconvNet Workbench");
    setWindowTitle("[*]" + parts.join(" — ").replace("[*]", "[*][*]"));
    setWindowModified(!workspace_->session().autoSaver().lastError().isEmpty());
}

bool MainWindow::event(QEvent* event) {
    // Deferred, because Qt is still iterating over the widgets that a new style would change.
    if (event->type() == QEvent::ThemeChange && getThemeSetting() == Theme::system)
        QTimer::singleShot(0, this, applyTheme);
    return QMainWindow::event(event);
}

void MainWindow::keyPressEvent(QKeyEvent* event) {
    event->setAccepted(event->key() == Qt::Key_Escape && canvas_->isVisible());
    if (event->isAccepted()) canvas_->setFocus(Qt::ShortcutFocusReason);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(closeProject());
    if (!event->isAccepted()) return;
    QSettings settings;
    settings.setValue("window/geometry", saveGeometry());
    settings.setValue("window/layout", savedLayout_);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (getDroppedPaths(*event->mimeData()).isEmpty()) return;
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void MainWindow::dropEvent(QDropEvent* event) {
    // With a move action the file manager could delete the originals. open() is deferred because it may show a dialog,
    // which must not block the drag source.
    event->setDropAction(Qt::CopyAction);
    event->accept();
    QTimer::singleShot(0, this, [this, paths = getDroppedPaths(*event->mimeData())] { open(paths); });
}

}  // namespace dn::ui
