#pragma once

#include <QApplication>
#include <QElapsedTimer>
#include <QTimer>
#include <cmath>
#include <fstream>
#include <iostream>

#include "core/domain/error.h"

namespace dn {

inline void reportTiming(const std::string& name, double milliseconds) {
    std::cout << R"({"case": ")" << name << R"(", "ms": )" << std::round(milliseconds * 10) / 10 << "}\n" << std::flush;
}

/// Reports the peak resident set size of this process. Reports nothing without Linux's /proc.
inline void reportPeakMemory(const std::string& name) {
    std::ifstream status("/proc/self/status");
    for (std::string line; std::getline(status, line);) {
        constexpr std::string_view key = "VmHWM:";
        if (!line.starts_with(key)) continue;
        const std::int64_t megabytes = std::stoll(line.substr(key.size())) * 1024 / 1'000'000;
        std::cout << R"({"case": ")" << name << R"(", "mb": )" << megabytes << "}\n" << std::flush;
    }
}

inline double getElapsedMilliseconds(const QElapsedTimer& timer) {
    return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

inline void processEventsUntil(const std::function<bool()>& condition) {
    const QDeadlineTimer deadline(120'000);
    QTimer tickTimer;
    tickTimer.start(5);
    while (!condition()) {
        if (deadline.hasExpired()) throw Error("timed out");
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
}

/// Reports the total duration of `operation` and the longest event loop stall, measured as the maximum interval between
/// ticks of a 1 ms timer.
inline void timeStall(const std::string& name, const std::function<void()>& operation) {
    double maxStall = 0;
    QElapsedTimer stallTimer;
    QTimer tickTimer;
    QObject::connect(&tickTimer, &QTimer::timeout, [&] {
        maxStall = std::max(maxStall, getElapsedMilliseconds(stallTimer));
        stallTimer.restart();
    });
    stallTimer.start();
    tickTimer.start(1);
    QElapsedTimer totalTimer;
    totalTimer.start();
    operation();
    reportTiming(name + "-total", getElapsedMilliseconds(totalTimer));
    processEventsUntil([deadline = QDeadlineTimer(50)] { return deadline.hasExpired(); });
    reportTiming(name + "-stall", maxStall);
}

/// Reports the 95th percentile of the latency from an input event to the end of the resulting repaint.
inline void timeFrame(const std::string& name, const std::function<void(int)>& sendInput) {
    std::vector<double> frameTimes;
    for (int frame = 0; frame < 120; ++frame) {
        QElapsedTimer timer;
        timer.start();
        sendInput(frame);
        QApplication::processEvents();
        frameTimes.push_back(getElapsedMilliseconds(timer));
    }
    std::ranges::sort(frameTimes);
    reportTiming(name, frameTimes[frameTimes.size() * 95 / 100]);
}

}  // namespace dn
