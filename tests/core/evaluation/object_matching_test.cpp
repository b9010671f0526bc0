#include "core/evaluation/object_matching.h"

#include "tests/support/suite.h"

using namespace dn;

class ObjectMatchingTest : public QObject {
    Q_OBJECT

    static void drawObject(Labels& labels, ObjectId id, ClassId classId, int x0, int x1) {
        labels.classes.paste(LabelMap({x1 - x0, 1}, classId), {x0, 0});
        labels.objects.paste(ObjectMap({x1 - x0, 1}, id), {x0, 0});
    }

private Q_SLOTS:
    void matchesObjectsOfOneClassAboveHalfIou() {
        Labels groundTruth{LabelMap({60, 1}), ObjectMap({60, 1})};
        Labels prediction = groundTruth;
        drawObject(groundTruth, 1, 1, 0, 10);
        drawObject(prediction, 7, 1, 0, 6);
        drawObject(groundTruth, 2, 1, 10, 20);
        drawObject(prediction, 8, 1, 10, 15);  // An IoU of exactly 0.5.
        drawObject(groundTruth, 3, 2, 20, 30);
        drawObject(prediction, 9, 1, 20, 30);  // Another class.
        drawObject(groundTruth, 0, ignoreId, 40, 60);
        drawObject(prediction, 10, 1, 38, 50);  // Mostly on ignored pixels.
        ObjectMatchCounts counts;
        counts.add(groundTruth, prediction);
        QCOMPARE(counts.computeF1(1), 2.0 / (2 + 3));
        QCOMPARE(counts.computeF1(2), 0.0);
        QVERIFY(!counts.computeF1(3));
    }
};

DN_TEST(ObjectMatchingTest);
#include "object_matching_test.moc"
