#include "core/datasets/dataset_detection.h"
#include "core/datasets/directory_dataset.h"
#include "core/datasets/open_dataset.h"
#include "core/domain/join.h"
#include "core/project/labels/fill.h"
#include "core/project/labels/final_labels.h"
#include "tests/core/datasets/fixtures.h"

using namespace dn;
using namespace dn::test;
namespace fs = std::filesystem;

class ProjectSourceTest : public QObject {
    Q_OBJECT

    static Annotation makeUniformAnnotation(Size size, ClassId id) {
        return {ImageStatus::approved, makeLabelLayers({LabelMap(size, id), ObjectMap(size, 1)})};
    }

    static void createProject(const fs::path& directory, const std::vector<std::string>& names) {
        const Project project(directory);
        project.writeSettings({.classes = {{0, "background"}, {1, "cell"}}});
        for (Size size{8, 8}; const std::string& name : names) {
            ++size.width;
            writeTestImage(directory / name, size);
            project.writeAnnotation(name, makeUniformAnnotation(size, 1), {});
        }
    }

    /// Also reads each sample's labels, which throws if they belong to another image.
    static QString listSampleNames(const fs::path& source, const std::string& split = {}) {
        std::set<std::string> names;
        for (const Sample& sample : openDataset(source, split, {}).samples) {
            sample.readLabels();
            names.insert(sample.name);
        }
        return QString::fromStdString(join(names, " "));
    }

    /// Writes train/a.png, train/b.png and val/c.png as a dataset in `format`.
    static void createDataset(const fs::path& directory, const QString& format) {
        const TemporaryDirectory images;
        const Labels labels = makeEdgeCaseLabels();
        DatasetIndex index = makeDatasetIndex(images.path(), {{"a.png", labels}, {"b.png", labels}, {"c.png", labels}});
        for (DatasetItem& item : index.items) item.splits = {item.name == "c.png" ? "val" : "train"};
        exportDataset(index, getFormat(format), directory, {});
    }

private slots:
    void readsRenamedImagesAndNamesOrphans() {
        const TemporaryDirectory directory;
        createProject(directory.path(), {"a.png", "b.png", "c.png"});
        fs::rename(directory / "a.png", directory / "d.png");
        fs::rename(directory / "b.png", directory / "a.png");
        fs::remove(directory / "c.png");
        QCOMPARE(listSampleNames(directory.path()), "a.png d.png");
        const DatasetIndex index = openSource(directory.path());
        DN_CONTAINS(joinLines(index.diagnostics->notes()), "c.png");
        QVERIFY(index.diagnostics->problems().empty());
        QVERIFY(!fs::exists(directory / ".deconvnet/labels/d.png"));
    }

    void splitDirectoriesDoNotExcludeOtherImages() {
        const TemporaryDirectory directory;
        createProject(directory / "mixed", {"train/a.png", "test/b.png", "new/c.png", "valid/d.png"});
        QVERIFY(listSplits(directory / "mixed").empty());
        QCOMPARE(listSampleNames(directory / "mixed", "train"), "train/a.png");
        QCOMPARE(listSampleNames(directory / "mixed", "val"), "valid/d.png");
        createProject(directory / "split", {"train/a.png", "val/b.png"});
        QCOMPARE(listSplits(directory / "split"), (std::vector<std::string>{"train", "val"}));
    }

    void findsProjectFromSubdirectoryAndParent() {
        const TemporaryDirectory directory;
        createProject(directory / "one", {"a.png", "cats/b.png"});
        QCOMPARE(listSampleNames(directory / "one/cats"), "cats/b.png");
        QCOMPARE(listSampleNames(directory.path()), "a.png cats/b.png");
        writeTestImage(directory / "loose.png", {4, 4});
        QCOMPARE(listSampleNames(directory.path()), "a.png cats/b.png");
        createProject(directory / "two", {"a.png"});
        DN_CONTAINS(captureError([&] { openSource(directory.path()); }), "one, two");
        createDataset(directory / "one/export", "masks");
        QCOMPARE(listSampleNames(directory / "one/export", "val"), "val/c.png");
    }

    void overlaysEditsOnDataset_data() {
        QTest::addColumn<QString>("format");
        for (const char* format : {"masks", "voc", "coco", "yolo", "labelme", "cvat-xml"})
            QTest::newRow(format) << format;
    }

    void overlaysEditsOnDataset() {
        QFETCH(const QString, format);
        const TemporaryDirectory temporary;
        const fs::path directory = temporary / "set";
        createDataset(directory, format);
        QVERIFY(mayHoldDataset(directory, listFiles(directory)));
        QVERIFY(hasDatasetMarkers(directory) || fs::exists(directory / "train"));
        const DatasetIndex before = openSource(directory);
        const DatasetItem& edited = before.items.front();
        const DatasetItem& unedited = before.items.back();
        QCOMPARE(listImages(directory).size() - listMaskFiles(listFiles(directory)).size(), 3);

        Project project(directory);
        project.setDatasetLabels(DirectoryDataset::open(project, {}, {}, {}).labels);
        QCOMPARE(project.readRecords({}).size(), 3);
        QVERIFY(!fs::exists(project.dataDirectory()));
        ProjectSettings settings = project.readSettings();
        QVERIFY(settings.classes == before.classes);
        settings.renameClass(settings.classes.at(1).id, "renamed");
        const ClassId addedId = settings.addClass("added");
        project.writeSettings(settings);
        project.writeAnnotation(findImageName(project, edited.imageFile).value_or(""),
                                makeUniformAnnotation(readImageSize(edited.imageFile), addedId), settings.classes);

        const DatasetIndex after = openSource(directory);
        QVERIFY(after.classes == settings.classes);
        QCOMPARE(collectSplitNames(after), collectSplitNames(before));
        QCOMPARE(after.items.size(), 3);
        QCOMPARE(loadItemLabels(after, edited.name).classes.at(0, 0), addedId);
        QVERIFY(loadItemLabels(after, unedited.name) == loadItemLabels(before, unedited.name));

        writeTestImage(directory / "new.png", {5, 5});
        project.writeAnnotation("new.png", makeUniformAnnotation({5, 5}, addedId), settings.classes);
        DN_CONTAINS(listSampleNames(directory, "train"), "new.png");
        QCOMPARE(openDataset(directory, "val", {}).samples.size(), 1);
    }

    void refusesProjectWhoseDatasetIsMissing() {
        const TemporaryDirectory directory;
        createDataset(directory / "set", "coco");
        const Project project(directory / "set");
        project.writeSettings(DirectoryDataset::open(project, {}, {}, {}).labels->settings);
        fs::remove_all(directory / "set/annotations");
        DN_CONTAINS(captureError([&] { openSource(directory / "set"); }), "Restore the dataset");
    }

    void doesNotMistakePhotographsForDataset() {
        const TemporaryDirectory directory;
        for (const char* name : {"images/1.jpg", "images/1.png", "images/2.png", "images/3.png"})
            writeTestImage(directory / name, {4, 4});
        writeNewFile(directory / "images/2.png.json", R"({"title": "2.png"})");
        QVERIFY(!mayHoldDataset(directory.path(), listFiles(directory.path())));
        QVERIFY(!findDatasetRoot(directory / "images"));
        createDataset(directory / "set", "yolo");
        QVERIFY(findDatasetRoot(directory / "set/images/train") == directory / "set");
    }
};

DN_TEST(ProjectSourceTest);
#include "project_source_test.moc"
