#include "core/image/watershed.h"

#include "tests/support/suite.h"

using namespace dn;

class WatershedTest : public QObject {
    Q_OBJECT

    /// Returns the width of each segment of a one-row map, in which a height of 0 is outside the mask.
    static std::vector<int> listSegmentWidths(const std::vector<float>& row, const WatershedOptions& options) {
        FloatMap heights({static_cast<int>(row.size()), 1});
        std::ranges::copy(row, heights.data());
        Mask mask(heights.size());
        std::ranges::transform(row, mask.data(), [](float height) { return height > 0 ? 1 : 0; });
        std::vector<int> widths;
        for (const CroppedMask& segment : splitByWatershed(heights, mask, options))
            widths.push_back(segment.box.width());
        return widths;
    }

private slots:
    void splitsOnlyDistinctPeaks() {
        const std::vector<float> row{4, 6, 5, 2, 7, 9, 8, 1};
        QCOMPARE(listSegmentWidths(row, {4, 6, 3}), (std::vector{5, 3}));
        QCOMPARE(listSegmentWidths(row, {.minProminence = 4.5F}), std::vector{8});
        QCOMPARE(listSegmentWidths(row, {.minPeak = 6.5F}), std::vector{8});
        QCOMPARE(listSegmentWidths(row, {.minArea = 4}), std::vector{8});
    }

    void keepsComponentsApart() {
        QCOMPARE(listSegmentWidths({1, 0, 2, 2}, {100, 100, 100}), (std::vector{2, 1}));
        QVERIFY(listSegmentWidths({0, 0}, {}).empty());
    }
};

DN_TEST(WatershedTest);

#include "watershed_test.moc"
