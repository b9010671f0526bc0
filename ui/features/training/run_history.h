#pragma once

#include <string>
#include <vector>

#include "core/runs/run_directory.h"
#include "ui/common/charts/series.h"

namespace dn::ui {

/// A run's metric rows, converted to one series per metric for plotting.
struct RunHistory {
    struct StageStart {
        std::int64_t step = 0;
        std::string name;
    };

    Series loss;
    Series learningRate;
    Series throughput;
    Series meanIou;
    std::vector<Series> classIou;
    std::vector<StageStart> stages;
    std::vector<MetricRow> validations;
    std::int64_t lastStep = 0;

    /// If the step of `row` is less than `lastStep`, all data from that step on is discarded first, so that steps stay
    /// in ascending order.
    void addRow(MetricRow row);
};

}  // namespace dn::ui
