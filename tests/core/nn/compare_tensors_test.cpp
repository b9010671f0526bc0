#include "tests/support/tensors/compare_tensors.h"

#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;

/// Verifies that the comparison on which the engine tests depend can fail.
class CompareTensorsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void reportsIndicesAndValuesOfLargestDifferences() {
        const Tensor expected = torch::full({2, 3}, 4.0);
        const Tensor actual = expected.clone();
        actual[0][1] = 4.5;
        actual[1][2] = 3;
        QCOMPARE(describeMismatch(actual, expected, {ErrorMetric::maxRelative, 0.25}), "");
        QCOMPARE(describeMismatch(actual, expected, {ErrorMetric::maxAbsolute, 0.25}),
                 "error 1 exceeds 0.25; 2 of 6 elements differ in shape [2, 3]\n"
                 "   [1, 2]: actual 3, expected 4\n"
                 "   [0, 1]: actual 4.5, expected 4");
        QCOMPARE(computeError(actual, expected, ErrorMetric::l2Relative), std::sqrt(1.25 / 96));
    }

    void rejectsNanAndDifferentShapes() {
        const Tensor expected = torch::ones(100);
        const Tensor actual = expected.clone();
        actual[41] = std::nanf("");
        for (const ErrorMetric metric : {ErrorMetric::maxAbsolute, ErrorMetric::maxRelative, ErrorMetric::l2Relative})
            QVERIFY(describeMismatch(actual, expected, {metric, 1e9}).contains("[41]: actual nan, expected 1"));
        QCOMPARE(describeMismatch(torch::ones(1), expected), "actual shape [1], expected shape [100]");
    }
};

DN_TEST(CompareTensorsTest);
#include "compare_tensors_test.moc"
