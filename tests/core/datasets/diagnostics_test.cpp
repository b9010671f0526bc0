#include "core/datasets/diagnostics.h"

#include "tests/core/datasets/fixtures.h"
#include "tests/support/suite.h"

using namespace dn;

class DiagnosticsTest : public QObject {
    Q_OBJECT

private slots:
    void countsEachImageOnce() {
        Diagnostics diagnostics;
        for (const char* imageName : {"e", "e", "d", "c", "b", "a", "a", "d", "e", "e"})
            diagnostics.addImageNote("Note", imageName);
        QCOMPARE(joinLines(diagnostics.notes()), "Note (5 images: a, b, c, ...)");
    }

    void countsImagesPerMessage() {
        Diagnostics diagnostics;
        for (const char* imageName : {"a", "b", "c"}) diagnostics.addImageNote("First", imageName);
        diagnostics.addImageNote("Second", "a");
        QCOMPARE(joinLines(diagnostics.notes()), "First (3 images: a, b, c)\nSecond (1 image: a)");
    }
};

DN_TEST(DiagnosticsTest);
#include "diagnostics_test.moc"
