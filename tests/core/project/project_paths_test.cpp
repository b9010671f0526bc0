#include "core/platform/files.h"
#include "core/project/storage/project.h"
#include "tests/support/flat_labels.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

using namespace dn;

class ProjectPathsTest : public QObject {
    Q_OBJECT

private slots:
    void storesTheModelPathRelativeToTheProject() {
        const test::TemporaryDirectory scratch;
        const Project project(scratch / "alice/photos");
        project.writeSettings({.model = project.directory() / "inside.safetensors"});
        QCOMPARE(project.readSettings().model, "inside.safetensors");
        project.writeSettings({.model = "fcn8s-sample"});
        QCOMPARE(project.readSettings().model, "fcn8s-sample");

        project.writeSettings({.model = scratch / "alice/models/outside.safetensors"});
        QVERIFY(readText(project.settingsFile()).contains(R"("../models/outside.safetensors")"));
        std::filesystem::rename(scratch / "alice", scratch / "bob");
        QCOMPARE(Project(scratch / "bob/photos").readSettings().model,
                 (scratch / "bob/models/outside.safetensors").string());
    }

    void writesOnlyTheCurrentFormatVersion() {
        const test::TemporaryDirectory scratch;
        const Project project(scratch.path());
        project.writeSettings({});
        project.writeAnnotation("a.png", {ImageStatus::approved, makeLabelLayers({LabelMap({4, 4})})}, {});
        for (const auto& file : {project.settingsFile(), project.dataDirectory() / "labels/a.png/status.json"})
            QVERIFY(readText(file).contains(R"("version": 3)"));
    }
};

DN_TEST(ProjectPathsTest);
#include "project_paths_test.moc"
