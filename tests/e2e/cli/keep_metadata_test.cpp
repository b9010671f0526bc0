#include "core/platform/files.h"
#include "tests/e2e/cli/command_fixture.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;

class KeepMetadataTest : public CommandFixture {
    Q_OBJECT

private slots:
    void convertStripsMetadataUnlessAsked() {
        writeScenes({"in/images/a.png"});
        writeLabelMap("in/masks/a.png", computeFakeLabels(makeFakeScene()), {});
        const std::string image = readBytes("in/images/a.png");
        writeAtomically("in/images/a.png", image + "SECRET");
        QCOMPARE(runCommand({"convert", "in", "default", "--to", "masks"}), 0);
        QVERIFY(readBytes("default/images/a.png") == image);
        QCOMPARE(runCommand({"convert", "in", "unstripped", "--to", "masks", "--keep-metadata"}), 0);
        QVERIFY(readBytes("unstripped/images/a.png") == image + "SECRET");
    }

    void segmentStripsMetadataUnlessAsked() {
        writeScenes({"a.png"});
        const std::string image = readBytes("a.png");
        writeAtomically("a.png", image + "SECRET");
        QCOMPARE(runCommand({"segment", "a.png", "-o", "default", "--to", "masks"}), 0);
        QVERIFY(readBytes("default/images/a.png") == image);
        QCOMPARE(runCommand({"segment", "a.png", "-o", "unstripped", "--to", "masks", "--keep-metadata"}), 0);
        QVERIFY(readBytes("unstripped/images/a.png") == image + "SECRET");
    }
};

DN_TEST(KeepMetadataTest);
#include "keep_metadata_test.moc"
