#pragma once

#include <QMainWindow>

#include "ui/shell/feature_context.h"

class QStackedWidget;

namespace dn::ui {

/// The application shell. It implements only opening and closing projects. The features that are installed in it (see
/// features.cpp) access it only through featureContext().
class MainWindow final : public QMainWindow, public FeatureHost {
    Q_OBJECT

public:
    /// Adds the features to a window under construction; the application owns the list (app/gui/features).
    using FeatureInstaller = void (*)(MainWindow&);

    MainWindow(Backend backend, FeatureInstaller installFeatures);
    ~MainWindow() override;

    const FeatureContext& featureContext() const { return featureContext_; }

    Workspace& workspace() const { return *workspace_; }
    ModelManager& modelManager() const { return *modelManager_; }
    SegmentationController& segmentationController() const { return *segmentationController_; }
    PromptController& promptController() const { return *promptController_; }
    ActionRegistry& actionRegistry() const { return *actionRegistry_; }
    Canvas& canvas() const { return *canvas_; }
    ToolManager& toolManager() const { return *toolManager_; }
    MaskStyle& maskStyle() const { return *maskStyle_; }
    PredictionGuard& predictionGuard() const { return *predictionGuard_; }
    Layer& labelLayer() const { return *labelLayer_; }
    Layer& suggestionLayer() const { return *suggestionLayer_; }

    /// The active tool's options next to the main toolbar, and the tool buttons on the left.
    QToolBar& toolOptionsBar() const { return *toolOptionsBar_; }
    QToolBar& toolPalette() const { return *toolPalette_; }

    QDockWidget* addPanel(const QString& id, const QString& title, QWidget* content, Qt::DockWidgetArea area) override;
    void tabifyPanel(QDockWidget* panel, const QString& frontPanelId) override;
    void addViewBar(QWidget* bar) override;
    void addStatusWidget(QWidget* widget) override;
    QToolBar& toolBar() const override { return *toolBar_; }
    QSplitter& viewSplitter() const override { return *viewSplitter_; }
    bool open(const QStringList& paths) override;
    void showError(const QString& text) override;

    /// Adds an Edit menu action whose shortcuts work only on the canvas, because text fields use the same keys.
    QAction* addCanvasAction(ActionRegistry::ActionSpec spec, std::function<void()> handler);

    /// Waits for queued edits, and asks how to handle changes that cannot be saved. Returns false if the project stays
    /// open.
    bool closeProject();

protected:
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QToolBar* makeToolBar(const QString& id, const QString& title, Qt::ToolBarArea area);
    void createCentralWidget();
    void onDocumentChanged();
    void onProjectChanged();
    void updateWindowTitle();
    void updateActionRequirements();

    Backend backend_;
    Workspace* workspace_ = new Workspace(this);
    ActionRegistry* actionRegistry_ = new ActionRegistry(*this);
    MaskStyle* maskStyle_ = new MaskStyle(this);
    Canvas* canvas_ = new Canvas;
    Layer* labelLayer_ = new LabelLayer(*workspace_, *maskStyle_, this);
    Layer* suggestionLayer_ = new SuggestionLayer(*workspace_, *maskStyle_, this);
    ModelManager* modelManager_;
    SegmentationController* segmentationController_;
    PromptController* promptController_;
    QToolBar* toolBar_;
    QToolBar* toolOptionsBar_;
    QToolBar* toolPalette_;
    QSplitter* viewSplitter_;
    QStackedWidget* pages_;
    ToolManager* toolManager_;
    PredictionGuard* predictionGuard_;
    FeatureContext featureContext_;
    /// The dock and toolbar layout, saved while the welcome page hides them.
    QByteArray savedLayout_;
};

}  // namespace dn::ui
