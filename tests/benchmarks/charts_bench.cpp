// Measures the time to redraw a chart with one million points, including painting to the screen.

#include <QApplication>
#include <QElapsedTimer>
#include <cmath>
#include <functional>
#include <print>
#include <random>

#include "ui/common/charts/chart.h"

namespace {

constexpr int chartPointCount = 1'000'000;
constexpr int chartFrameCount = 60;

void timeRedraws(const char* name, dn::ui::Chart& chart, const std::function<void(int frame)>& updateChart) {
    std::vector<double> frameTimes;
    for (int frame = 0; frame < chartFrameCount; ++frame) {
        QElapsedTimer timer;
        timer.start();
        updateChart(frame);
        chart.redraw();
        frameTimes.push_back(timer.nsecsElapsed() / 1e6);
        QApplication::processEvents();
    }
    std::ranges::sort(frameTimes);
    std::println("{:<28} median {:5.1f} ms, 95th percentile {:5.1f} ms", name, frameTimes[chartFrameCount / 2],
                 frameTimes[chartFrameCount * 95 / 100]);
}

}  // namespace

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    std::mt19937 rng(1);
    std::lognormal_distribution noise(0.0, 0.3);
    const auto loss = std::make_shared<dn::ui::Series>();
    for (int step = 1; step <= chartPointCount; ++step)
        loss->addPoint(step, noise(rng) * (0.3 + std::exp(-step / 2e5)));

    dn::ui::Chart chart("Loss", true);
    const auto resetContents = [&](int) {
        chart.setContents({{"run", Qt::blue, loss}}, {{chartPointCount / 3.0, "stage 2"}});
    };
    chart.resize(1200, 400);
    chart.show();
    QApplication::processEvents();

    timeRedraws("new points", chart, resetContents);
    chart.setSmoothing(0.5);
    timeRedraws("new points, smoothed", chart, resetContents);
    timeRedraws("zooming, smoothed", chart,
                [&](int frame) { chart.setStepRange(0, chartPointCount * std::pow(0.9, frame)); });
    chart.resetStepRange();
    chart.setLogScale(true);
    timeRedraws("new points, smoothed, log", chart, resetContents);
}
