#include <QAbstractItemModelTester>
#include <QAbstractItemView>
#include <QRegularExpression>
#include <QSettings>
#include <QStandardPaths>
#include <list>
#include <thread>

#include "core/io/image_file.h"
#include "core/platform/files.h"
#include "core/platform/qt_path.h"
#include "core/project/labels/final_labels.h"
#include "tests/stress/parameters.h"
#include "tests/stress/window/monkey_tester.h"
#include "tests/support/fake_prompt_model.h"
#include "tests/support/flat_labels.h"
#include "tests/support/object_records.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;

class RandomActionsTest : public QObject {
    Q_OBJECT

    using Annotations = std::map<std::string, Annotation>;

    /// Id prefixes of the commands that destroy the window or open another project.
    const QStringList exitingCommands_{"file.quit", "file.sample", "language"};
    /// Commands that clear the undo history, as documented in the manual.
    const QStringList historyClearingCommands_{"file.reload", "file.close"};

    std::unique_ptr<MainWindowFixture> fixture_;
    std::list<QAbstractItemModelTester> modelTesters_;
    QMap<QString, int> eventCounts_;
    QMap<QString, int> stepCounts_;

    static inline QtMessageHandler previousMessageHandler = nullptr;

    /// On the offscreen platform, Qt warns whenever a window is raised or a button is released outside its window.
    static void filterPlatformWarnings(QtMsgType type, const QMessageLogContext& context, const QString& text) {
        if (!text.startsWith("This plugin does not support") && !text.startsWith("Mouse event at"))
            previousMessageHandler(type, context, text);
    }

    ui::Workspace& workspace() const { return fixture_->workspace(); }
    Project project() const { return Project(fixture_->imageDirectory()); }

    /// Adds a class region, and objects of every kind that overlap `labels` and each other.
    static LabelLayers makeLayersWithShapes(const Labels& labels) {
        using enum GeometryKind;
        LabelLayers layers = makeLabelLayers(labels);
        layers.regions.fill(boxToRegion({100, 90, 150, 115}), 2);
        ObjectAllocator allocator(layers.objects);
        for (ObjectRecord object :
             {makeShapeRecord({polygon, {{{40.5, 30.25}, {120, 25}, {110, 70}, {50, 75}}}}, layers.size()),
              makeShapeRecord({polygon, {{{5, 70}, {55, 65}, {50, 115}, {8, 110}}}}, layers.size(), 2),
              makeShapeRecord({polyline, {{{20, 5}, {80, 12}, {150, 60}}}, 3}, layers.size()),
              makeBoxRecord(fakeBlueBox), makeBoxRecord(fakeRedBox, 2), makeBoxRecord(fakeGreenBox),
              ObjectRecord{.classId = 2, .geometry = {points, {{{90, 80}, {130, 80}}}}}}) {
            object.attributes = {{"pose", "left"}, {"score", 0.5}};
            layers.objects.insert(std::make_shared<const ObjectRecord>(allocator.allocate(object)));
        }
        return layers;
    }

    /// Counts each step that is done or redone, by its text.
    void countUndoSteps(ui::Document* document) {
        QUndoStack* stack = &document->undoStack();
        connect(stack, &QUndoStack::indexChanged, this, [this, stack, previousIndex = 0](int index) mutable {
            if (index > std::exchange(previousIndex, index)) ++stepCounts_[stack->undoText()];
        });
    }

    /// Creates and opens a project with unlabeled, approved and partly approved images, from one pixel to several tiles
    /// in size.
    void openProject(bool singleImage) {
        ProjectSettings settings;
        for (const char* name : {"red", "green"}) settings.addClass(name);
        settings.attributes[1] = {{"pose", AttributeType::choice, {"left", "right"}}, {"age", AttributeType::number}};
        settings.attributes[2] = {{"occluded", AttributeType::flag}, {"note", AttributeType::text}};
        project().writeSettings(settings);
        Labels labels = makeUnpaintedLabels(makeFakeScene().size());
        for (const auto& [box, id] : {std::pair{fakeRedBox, 1}, std::pair{fakeGreenBox, 2}}) {
            labels.classes.paste(LabelMap(box.size(), id), {box.x0, box.y0});
            labels.objects.paste(ObjectMap(box.size(), id), {box.x0, box.y0});
        }
        project().writeAnnotation("2.png", {ImageStatus::approved, makeLayersWithShapes(labels)}, settings.classes);
        project().writeAnnotation("3.png", {ImageStatus::inProgress, makeLayersWithShapes(labels), {{0, 0, 80, 70}}},
                                  settings.classes);
        writeImage(fixture_->imageDirectory() / "4.png", makeFakeScene().cropped({-120, 0, 281, 120}, fakeBlue));
        writeImage(fixture_->imageDirectory() / "图/5.png", Image({1, 1}, fakeRed));

        fixture_->model().mutableInfo().scale.zoom = 3;
        fixture_->setPromptModelLoader([](const std::string&, const ModelOptions&, const Task&) {
            auto model = std::make_shared<FakePromptModel>();
            model->mutableInfo().benefitsFromRefinement = true;
            return model;
        });
        fixture_->model().calls().beforeCall = [callCount = std::make_shared<std::atomic<int>>()](std::string_view) {
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
            if (callCount->fetch_add(1, std::memory_order_relaxed) % 97 == 96)
                throw Error("the model failed this once");
        };
#ifdef __SANITIZE_THREAD__
        fixture_->setCliExecutable({});  // TSan ignores this thread once QProcess has started a child.
#else
        fixture_->setCliExecutable(toPath(QStandardPaths::findExecutable("true")));
#endif
        fixture_->start({toQString(singleImage ? fixture_->imageDirectory() / "3.png" : fixture_->imageDirectory())});

        countUndoSteps(&fixture_->document());
        connect(&workspace().navigator(), &ui::ImageNavigator::documentCreated, this,
                &RandomActionsTest::countUndoSteps);
        for (const QAbstractItemView* view : fixture_->window().findChildren<QAbstractItemView*>()) {
            if (view->model() != nullptr) modelTesters_.emplace_back(view->model());
        }
        connect(&workspace().navigator(), &ui::ImageNavigator::revisionChanged, this,
                [this] { ++eventCounts_["changes of labels"]; });
        connect(&workspace().session(), &ui::ProjectSession::settingsChanged, this,
                [this] { ++eventCounts_["changes of classes"]; });
        connect(&workspace().navigator(), &ui::ImageNavigator::documentChanged, this,
                [this] { ++eventCounts_["images shown"]; });
    }

    void showImageAndWait(const std::string& name) const {
        MainWindowFixture::waitUntil(
            [&] {
                workspace().navigator().showImage(name);
                return workspace().editor().queuedEditCount() == 0 && !workspace().navigator().isLoading() &&
                       workspace().navigator().document() != nullptr && fixture_->document().name() == name;
            },
            name.c_str());
        emit workspace().navigator().aboutToLeaveDocument();  // Cancels any in-progress edit.
    }

    /// Visits every image and returns the annotations. Throws if a displayed annotation differs from the saved one or
    /// contains an undeclared class.
    Annotations collectAndVerifyAnnotations() const {
        if (workspace().session().project() == nullptr)
            fixture_->window().open({toQString(fixture_->imageDirectory())});
        MainWindowFixture::waitUntil([this] { return !workspace().navigator().isLoading(); }, "the list");
        Annotations annotations;
        for (const std::string& name : std::vector(workspace().navigator().images().names())) {
            showImageAndWait(name);
            const ui::Document& document = fixture_->document();
            if (!isLabeled(document.status()) && document.labels() != makeUnpaintedLabels(document.size()))
                throw Error(name + " is painted, but counts as unlabelled");
            annotations[name] = isLabeled(document.status())
                                    ? Annotation{document.status(), document.layers(), document.approvedBoxes()}
                                    : Annotation{};
            if (fixture_->waitForSavedAnnotation(name) != annotations[name])
                throw Error(name + " is not stored as it is shown");
            finalizeLabels(annotations[name], project().readSettings());
        }
        // The hidden and locked flags of a deleted class are kept in memory only, for undo.
        ProjectSettings settings = workspace().session().settings();
        for (std::set<ClassId>* ids : {&settings.hidden, &settings.locked})
            std::erase_if(*ids, [&settings](ClassId id) { return settings.findClass(id) == nullptr; });
        if (project().readSettings() != settings) throw Error("the classes are not stored as shown");
        return annotations;
    }

    /// A command that runs may change nothing, so this checks the undo steps. Which ones occur depends on timing.
    QStringList listObjectSteps() const {
        const QStringList steps{"Move objects",   "Move vertex",  "Add vertex",    "Delete vertex",
                                "Resize box",     "Cut objects",  "Paste objects", "Convert to polygon",
                                "Bring to front", "Raise",        "Lower",         "Send to back",
                                "Hide objects",   "Lock objects", "Set attribute", "Convert boxes to masks"};
        QStringList summaryParts;
        for (const QString& step : steps) {
            if (stepCounts_.contains(step)) summaryParts << QString("%1 %2").arg(stepCounts_[step]).arg(step);
        }
        return summaryParts;
    }

    static int getMinObjectStepCount(int actionCount) { return actionCount >= 5000 ? 14 : actionCount >= 300 ? 4 : 0; }

    void runRandomActions(int actionCount, const QStringList& excludedPrefixes) {
        constexpr int actionsPerBatch = 250;
        MonkeyTester monkey(*fixture_, getStressSeed(), excludedPrefixes);
        // A short run may spend all of its actions in dialogs, so it continues until it has edited enough.
        constexpr int maxExtraActionCount = 1000;
        const auto needsMoreEdits = [&] {
            return eventCounts_["changes of labels"] <= actionCount / 50 ||
                   listObjectSteps().size() < getMinObjectStepCount(actionCount);
        };
        int completedCount = 0;
        while (completedCount < actionCount + (needsMoreEdits() ? maxExtraActionCount : 0)) {
            const int batchSize =
                completedCount < actionCount ? std::min(actionsPerBatch, actionCount - completedCount) : 100;
            monkey.performActions(batchSize);
            completedCount += batchSize;
            const std::string currentImageName = workspace().navigator().currentImageName();
            collectAndVerifyAnnotations();
            if (workspace().navigator().images().contains(currentImageName)) showImageAndWait(currentImageName);
        }
        QMap<QString, int> counts = monkey.actionCounts();
        counts.insert(eventCounts_);
        QStringList summaryParts;
        for (const auto& [kind, count] : counts.asKeyValueRange()) summaryParts << QString::number(count) + ' ' + kind;
        qInfo("%s", qPrintable(summaryParts.join(", ")));
        const QStringList untriggeredCommands = monkey.listUntriggeredCommands();
        qInfo("seed %u; %lld of %zu commands never ran", getStressSeed(), untriggeredCommands.size(),
              fixture_->window().actionRegistry().entries().size());
        QCOMPARE(counts["actions"], completedCount);
        QVERIFY(counts["changes of labels"] > actionCount / 50);
        QVERIFY(counts["actions with a job in flight"] > 0);
        qInfo("object steps: %s", qPrintable(listObjectSteps().join(", ")));
        QVERIFY(listObjectSteps().size() >= getMinObjectStepCount(actionCount));
        if (actionCount >= 5000) QVERIFY2(untriggeredCommands.empty(), qPrintable(untriggeredCommands.join(' ')));
    }

    /// Moves each image's undo stack to its entry in `undoIndices` (default 0) with the undo and redo commands. Returns
    /// the previous indices.
    std::map<std::string, int> seekUndoIndices(std::map<std::string, int> undoIndices) const {
        const std::vector<std::string> names = workspace().navigator().images().names();
        std::map<std::string, int> previousIndices;
        for (const std::string& name : names) {
            ui::Document* document = workspace().navigator().findDocument(name);
            previousIndices[name] = document != nullptr ? document->undoStack().index() : 0;
        }
        // A step of several images waits until each of them has reached it, so this takes several passes.
        for (bool hasMoved = true; std::exchange(hasMoved, false);) {
            for (const std::string& name : names) {
                showImageAndWait(name);
                const QUndoStack& undoStack = fixture_->document().undoStack();
                for (int index = -1; undoStack.index() != undoIndices[name] && undoStack.index() != index;) {
                    index = undoStack.index();
                    fixture_->triggerCommand(index > undoIndices[name] ? "edit.undo" : "edit.redo");
                    hasMoved = hasMoved || undoStack.index() != index;
                }
            }
        }
        return previousIndices;
    }

    void runRandomActionsAndUndo(int actionCount) {
        QSettings().remove("recent");  // Reopening the project would also clear the undo history.
        const auto projectChangedConnection = connect(&workspace(), &ui::Workspace::projectChanged, this, [] {
            QFAIL("a command dropped the history; name it in forgetting_");
        });
        const Annotations initialState = collectAndVerifyAnnotations();
        const std::vector<std::string> initialFiles = listFiles(project().dataDirectory() / "labels");
        showImageAndWait(workspace().navigator().images().names().front());
        runRandomActions(actionCount, exitingCommands_ + historyClearingCommands_);

        const Annotations finalState = collectAndVerifyAnnotations();
        QVERIFY(finalState != initialState);
        const std::map<std::string, int> undoIndices = seekUndoIndices({});
        QVERIFY(collectAndVerifyAnnotations() == initialState);
        seekUndoIndices(undoIndices);
        QVERIFY(collectAndVerifyAnnotations() == finalState);
        seekUndoIndices({});
        int undoCount = 0;
        for (const auto& entry : undoIndices) undoCount += entry.second;
        qInfo("%d steps undone, redone and undone, in %zu images", undoCount, undoIndices.size());

        // Closing removes deleted classes from the masks, which exposes any class that undo failed to restore.
        disconnect(projectChangedConnection);
        QVERIFY(fixture_->window().closeProject());
        for (const auto& [name, annotation] : initialState) QVERIFY(project().readAnnotation(name) == annotation);
        QCOMPARE(listFiles(project().dataDirectory() / "labels"), initialFiles);
        for (const ClassId id : {0, 1, 2}) QVERIFY(project().readSettings().findClass(id) != nullptr);
    }

private slots:
    void init() {
        QTest::failOnWarning(QRegularExpression("."));
        previousMessageHandler = qInstallMessageHandler(filterPlatformWarnings);
        fixture_ = std::make_unique<MainWindowFixture>();
        eventCounts_.clear();
        stepCounts_.clear();
    }

    void cleanup() {
        modelTesters_.clear();
        fixture_.reset();
        qInstallMessageHandler(previousMessageHandler);
    }

    /// Class names and colors may differ afterwards: each image has its own undo stack, so class changes made from
    /// several images are not undone in reverse chronological order.
    void undoingAllEditsRestoresLabels() {
        openProject(false);
        runRandomActionsAndUndo(getStressParameter("ACTIONS", 300));
    }

    /// Classes added by accepting a prediction remain, as do the hidden and locked flags.
    void undoingAllEditsOfSingleImageRestoresClasses() {
        openProject(true);
        const ProjectSettings initialState = workspace().session().settings();
        runRandomActionsAndUndo(std::max(100, getStressParameter("ACTIONS", 0) / 10));
        const ProjectSettings finalState = project().readSettings();
        QVERIFY(finalState.classes.size() >= initialState.classes.size());
        QVERIFY(std::equal(initialState.classes.begin(), initialState.classes.end(), finalState.classes.begin()));
        QVERIFY(finalState.classMapping == initialState.classMapping &&
                finalState.decodeOptions == initialState.decodeOptions);
    }

    void displayedLabelsMatchDiskAcrossReloadAndClose() {
        openProject(false);
        runRandomActions(std::max(100, getStressParameter("ACTIONS", 0) / 10), exitingCommands_);
    }
};

DN_TEST(RandomActionsTest);
#include "random_actions_test.moc"
