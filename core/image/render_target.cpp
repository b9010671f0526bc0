#include "core/image/render_target.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <latch>
#include <memory>
#include <thread>

namespace dn {

Box RenderTarget::mapToScreenArea(const Box& box) const {
    const auto toScreen = [this](int edge, double origin, int minValue, int maxValue) {
        return static_cast<int>(std::clamp<double>(std::ceil((edge - origin) * scale - 0.5), minValue, maxValue));
    };
    return intersect(area, {toScreen(box.x0, left, area.x0, area.x1), toScreen(box.y0, top, area.y0, area.y1),
                            toScreen(box.x1, left, area.x0, area.x1), toScreen(box.y1, top, area.y0, area.y1)});
}

void drawInBands(const Box& area, const std::function<void(const Box& band)>& draw) {
    constexpr int bandRows = 32;
    constexpr std::int64_t minPixelsPerThread = 300'000;
    static const std::int64_t maxThreads = std::clamp(std::thread::hardware_concurrency(), 1U, 4U);
    const int bandCount = (area.height() + bandRows - 1) / bandRows;
    const auto completionLatch = std::make_shared<std::latch>(bandCount);
    // Each thread claims the next band. The latch counts bands, not threads, so an unscheduled thread causes no delay.
    const auto drawRemainingBands = [&draw, area, bandCount, completionLatch,
                                     nextBand = std::make_shared<std::atomic<int>>(0)] {
        for (int band = (*nextBand)++; band < bandCount; band = (*nextBand)++) {
            draw(intersect(area, {area.x0, area.y0 + band * bandRows, area.x1, area.y0 + (band + 1) * bandRows}));
            completionLatch->count_down();
        }
    };
    for (auto extraThreads = std::min(area.size().area() / minPixelsPerThread, maxThreads) - 1; extraThreads > 0;
         --extraThreads)
        std::thread(drawRemainingBands).detach();
    drawRemainingBands();
    completionLatch->wait();
}

}  // namespace dn
