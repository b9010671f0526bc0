#include "core/evaluation/confusion_matrix.h"

#include "core/domain/error.h"
#include "core/evaluation/class_mapping.h"
#include "tests/support/suite.h"

using namespace dn;

class ConfusionMatrixTest : public QObject {
    Q_OBJECT

    static LabelMap makeLabelRow(const std::vector<ClassId>& ids) {
        LabelMap labels({static_cast<int>(ids.size()), 1});
        std::ranges::copy(ids, labels.data());
        return labels;
    }

private slots:
    void matchesVocMetricDefinition() {
        ConfusionMatrix matrix;
        matrix.add(makeLabelRow({0, 0, 0, 1, 255}), makeLabelRow({0, 0, 7, 1, 1}));
        matrix.add(makeLabelRow({1, 1, 0}), makeLabelRow({0, 255, 0}));
        QCOMPARE(matrix.iou(0).value_or(-1), 3.0 / 5);
        QCOMPARE(matrix.iou(1).value_or(-1), 1.0 / 3);
        QVERIFY(!matrix.iou(7));
        QCOMPARE(matrix.meanIou(), (3.0 / 5 + 1.0 / 3) / 2);
        QCOMPARE(matrix.pixelAccuracy(), 4.0 / 7);
        QVERIFY_THROWS_EXCEPTION(Error, matrix.add(makeLabelRow({0}), makeLabelRow({0, 0})));
    }

    void classesMapByName() {
        const ClassTable model = makeClassTable({"background", "cat", "dog"});
        const LabelMap predicted = makeLabelRow({0, 1, 2, 255});
        QCOMPARE(ClassMapping(model, makeClassTable({"Dog", "_background_"})).apply(predicted),
                 makeLabelRow({1, 1, 0, 255}));
        QCOMPARE(ClassMapping(model, makeClassTable({"sky", "cat"})).apply(predicted),
                 makeLabelRow({255, 1, 255, 255}));
        QVERIFY(!ClassMapping(model, makeClassTable({"background", "crack"})).hasCommonClasses());
    }
};

DN_TEST(ConfusionMatrixTest);
#include "confusion_matrix_test.moc"
