#include "ui/common/charts/chart.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QProcess>
#include <QWheelEvent>
#include <random>

#include "core/domain/error.h"
#include "core/io/image_file.h"
#include "core/platform/files.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"
#include "ui/common/charts/confusion_matrix_model.h"
#include "ui/features/training/run_history.h"
#include "ui/features/training/shell_command.h"

using namespace dn;
using namespace dn::ui;

namespace {

std::shared_ptr<Series> makeNoisySeries(int pointCount) {
    std::mt19937 rng(pointCount);
    auto series = std::make_shared<Series>();
    for (int i = 0; i < pointCount; ++i) series->addPoint(3 * i, 1 + rng() % 1000 / 1000.0);
    return series;
}

/// Returns the bounding box of the pixels equal to `color`.
QRect findColorBounds(const QImage& image, const QColor& color) {
    QRect box;
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            if (image.pixel(x, y) == color.rgb()) box |= QRect(x, y, 1, 1);
        }
    }
    return box;
}

}  // namespace

class ChartTest : public QObject {
    Q_OBJECT

private slots:
    void envelopePreservesMinAndMaxPerColumn() {
        const auto series = makeNoisySeries(5000);
        const Series downsampled = downsampleMinMax(series->steps, series->values, 3000, 9000, 20);
        QVERIFY(downsampled.steps.size() <= 42 && std::ranges::is_sorted(downsampled.steps));
        QCOMPARE(downsampled.steps.front(), 2997);
        QCOMPARE(downsampled.steps.back(), 9000);
        for (int column = 0; column < 20; ++column) {
            const auto [expectedMin, expectedMax] =
                std::ranges::minmax(std::span(series->values).subspan(1000 + 100 * column, 100));
            const auto extrema = std::span(downsampled.values).subspan(1 + 2 * column, 2);
            QCOMPARE(std::ranges::min(extrema), expectedMin);
            QCOMPARE(std::ranges::max(extrema), expectedMax);
        }
        QCOMPARE(downsampleMinMax(series->steps, series->values, -10, 1e5, 100'000).values, series->values);
        QVERIFY(downsampleMinMax({}, {}, 0, 1, 10).empty());
    }

    void smoothingReducesNoiseWithoutBias() {
        const auto series = makeNoisySeries(2000);
        QCOMPARE(computeMovingAverage(series->values, 0), series->values);
        const auto smoothed = computeMovingAverage(series->values, 1);
        QCOMPARE(smoothed.front(), series->values.front());
        for (const double value : std::span(smoothed).subspan(200)) QVERIFY(std::abs(value - 1.5) < 0.08);
    }

    void resumedRunDiscardsSupersededSteps() {
        RunHistory history;
        for (const int step : {10, 20, 30}) history.addRow({.step = step, .stage = step < 30 ? "a" : "b", .loss = 1});
        history.addRow({.step = 30, .stage = "b", .meanIou = 0.5, .classIou = {0.5, std::nullopt}});
        QCOMPARE(history.stages.back().step, 20);
        QVERIFY(history.classIou[1].empty());
        history.addRow({.step = 20, .stage = "a", .loss = 2});
        history.addRow({.step = 25, .stage = "a", .loss = std::nan("")});
        QCOMPARE(history.loss.values, (std::vector<double>{1, 2}));
        QVERIFY(history.meanIou.empty() && history.classIou[0].empty() && history.validations.empty());
        QCOMPARE(history.stages.size(), 1U);
    }

    void drawsSingleSpikeInMillionPointsAndZooms() {
        const auto series = makeNoisySeries(1'000'000);
        series->values[500'000] = 100;
        Chart chart("Loss", true);
        chart.setContents({{"run", Qt::red, series}}, {});
        chart.resize(500, 300);
        chart.show();
        QTRY_VERIFY(findColorBounds(chart.grab().toImage(), Qt::red).height() > 150);
        QCOMPARE(chart.formatValuesAtStep(1'500'001), "run: 100 at step 1500000");

        QWidget* plot = chart.findChild<QWidget*>();
        const auto fullRange = chart.stepRange();
        const QPointF position(100, 100);
        QWheelEvent wheel(position, plot->mapToGlobal(position), {}, {0, 1200}, {}, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(plot, &wheel);
        chart.setContents(chart.curves(), {});
        chart.redraw();
        QVERIFY(chart.stepRange().second < 1'500'000);
        QTest::mouseDClick(plot, Qt::LeftButton);
        QTRY_COMPARE(chart.stepRange(), fullRange);
    }

    void logScaleExpandsSmallValues() {
        const auto small = makeNoisySeries(2000);
        auto large = std::make_shared<Series>();
        large->addPoint(0, 1000);
        large->addPoint(1, 0);
        Chart chart("Loss", true);
        chart.setContents(std::vector<Curve>(8, {"large", Qt::blue, large}), {});
        std::vector<Curve> curves = chart.curves();  // Enough curves to hide the legend.
        curves.push_back({"small", Qt::red, small});
        chart.setContents(curves, {});
        chart.resize(500, 300);
        chart.show();
        QTRY_VERIFY(findColorBounds(chart.grab().toImage(), Qt::red).isValid());
        QVERIFY(findColorBounds(chart.grab().toImage(), Qt::red).height() < 4);
        chart.setLogScale(true);
        QTRY_VERIFY(findColorBounds(chart.grab().toImage(), Qt::red).height() > 15);
    }

    void exportsAllThreeFormats() {
        const test::TemporaryDirectory tempDirectory;
        auto series = std::make_shared<Series>();
        series->addPoint(1'000'000, 0.1);
        Chart chart("IoU", false);
        chart.setContents({{"=1+1, \"x\"", Qt::red, series}}, {{5, "stage"}});
        for (const char* name : {"a.csv", "a.PNG", "a.pdf"}) chart.exportToFile(tempDirectory / name);
        QCOMPARE(readText(tempDirectory / "a.csv"), "curve,step,value\n\"'=1+1, \"\"x\"\"\",1000000,0.1\n");
        QVERIFY(std::ranges::count(readImage(tempDirectory / "a.PNG").pixels(), Rgb{255, 0, 0}) > 0);
        QVERIFY(readBytes(tempDirectory / "a.pdf").starts_with("%PDF"));
        QVERIFY_THROWS_EXCEPTION(Error, chart.exportToFile(tempDirectory / "a.gif"));
        QVERIFY_THROWS_EXCEPTION(Error, chart.exportToFile(tempDirectory / "a.csv" / "b.png"));
    }

    void confusionMatrixCellsListContributingImages() {
        ConfusionMatrixModel table;
        const QAbstractItemModelTester tester(&table);
        table.setCounts(makeClassTable({"a", "<b>"}), {{0, 1, 0, 10}, {1, 1, 0, 15}, {1, 1, 1, 75}, {0, 7, 0, 5}});
        QCOMPARE(table.index(1, 0).data().toString(), "25.0%");
        QVERIFY(table.index(1, 0).data(Qt::ToolTipRole).toString().contains("&lt;b&gt;"));
        QVERIFY(!table.index(0, 1).data().isValid());
        QCOMPARE(table.getPerImageCounts(table.index(1, 0)).front().imageIndex, 1);
    }

    void shellQuotingPreservesArguments() {
        QProcess shell;
        shell.start("sh", {"-c", "deconvnet() { printf '[%s]' \"$@\"; }; " +
                                     formatShellCommand({"a b", "it's $HOME; *", "", "~", "细胞"})});
        QVERIFY(shell.waitForFinished());
        QCOMPARE(QString::fromUtf8(shell.readAll()), "[a b][it's $HOME; *][][~][细胞]");
    }
};

DN_TEST(ChartTest);
#include "chart_test.moc"
