#include <set>

#include "core/io/mask_file.h"
#include "core/platform/files.h"
#include "tests/e2e/cli/command_fixture.h"
#include "tests/e2e/similarity/scene.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;

/// Tests `deconvnet find-similar` with the real similarity model and the fake prompt model.
class FindSimilarCommandTest : public CommandFixture {
    Q_OBJECT

    static void writeScene(const std::filesystem::path& file, int objectCount) {
        Scene scene({260, 60});
        scene.addRow({30, 30}, objectCount, fakeRed);
        writeImage(file, *scene.render());
    }

    int runWithExamples(std::vector<std::string> arguments) {
        arguments.insert_range(arguments.begin(),
                               std::array{"find-similar", "a.png", "--box", "68,17,93,44", "--box", "19,18,42,43"});
        return runCommand(arguments);
    }

    static std::size_t countObjects(const std::filesystem::path& file) {
        const StoredMask ids = readStoredMask(file);
        return std::set(std::from_range, ids.values.pixels()).size() - 1;
    }

private slots:
    void writesObjectIdsForEveryImage() {
        writeScene("a.png", 5);
        writeScene("b.png", 2);
        writeScene("more/sub/c.png", 3);
        writeAtomically("more/broken.png", "not an image");
        QCOMPARE(runWithExamples({"--in", "b.png", "more", "a.png", "-o", "out"}), 1);
        QVERIFY2(standardError_.contains("broken.png"), qPrintable(standardError_));
        QCOMPARE(countObjects("out/a.png"), 5);
        QCOMPARE(countObjects("out/b.png"), 2);
        QCOMPARE(countObjects("out/sub/c.png"), 3);
        QCOMPARE(readStoredMask("out/a.png").values.at(80, 30), 1);
        QCOMPARE(readStoredMask("out/a.png").values.at(30, 30), 2);

        QCOMPARE(runWithExamples({"-o", "out", "--threshold", "1"}), 0);
        QCOMPARE(countObjects("out/a.png"), 2);
    }

    void protectsExistingFiles() {
        writeScene("a.png", 3);
        writeAtomically("out/a.png", "ground truth");
        QCOMPARE(runWithExamples({"-o", "out"}), 2);
        QCOMPARE(readBytes("out/a.png"), "ground truth");
        QCOMPARE(runWithExamples({"-o", ".", "--overwrite"}), 2);
        QCOMPARE(runWithExamples({"-o", "out", "--overwrite"}), 0);
        QCOMPARE(countObjects("out/a.png"), 3);
    }

    void reportsInvalidExamples() {
        QCOMPARE(runWithExamples({"-o", "out"}), 1);
        QVERIFY(standardError_.contains("a.png: no such file"));
        writeScene("a.png", 2);
        QCOMPARE(runCommand({"find-similar", "a.png", "-o", "out"}), 2);
        QCOMPARE(runCommand({"find-similar", "a.png", "--box", "", "-o", "out"}), 2);
        QCOMPARE(runCommand({"find-similar", ".", "--box", "1,1,9,9", "-o", "out"}), 2);
        QCOMPARE(runWithExamples({"--box", "1,2,3", "-o", "out"}), 2);
        QCOMPARE(runWithExamples({"--box", "500,500,520,520", "-o", "out"}), 1);
        QVERIFY(standardError_.contains("a.png: the box 500,500,520,520"));
        QCOMPARE(runWithExamples({"--box", "200,10,240,50", "-o", "out"}), 1);
        QVERIFY(standardError_.contains("no object in the box 200,10,240,50"));
        QVERIFY(!std::filesystem::exists("out"));
    }
};

DN_TEST(FindSimilarCommandTest);

#include "find_similar_command_test.moc"
