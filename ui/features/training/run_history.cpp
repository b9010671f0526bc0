#include "ui/features/training/run_history.h"

namespace dn::ui {

void RunHistory::addRow(MetricRow row) {
    const auto step = static_cast<double>(row.step);
    if (row.step < lastStep) {
        for (Series* series : {&loss, &learningRate, &throughput, &meanIou}) series->truncateAfter(step - 1);
        for (Series& series : classIou) series.truncateAfter(step - 1);
        std::erase_if(stages, [&](const StageStart& stage) { return stage.step >= row.step; });
        std::erase_if(validations, [&](const MetricRow& validation) { return validation.step >= row.step; });
        lastStep = row.step;
    }
    if (stages.empty() || stages.back().name != row.stage) stages.push_back({lastStep, row.stage});
    lastStep = row.step;

    loss.addPoint(step, row.loss);
    learningRate.addPoint(step, row.learningRate);
    throughput.addPoint(step, row.examplesPerSecond);
    if (!row.meanIou) return;
    meanIou.addPoint(step, row.meanIou);
    classIou.resize(std::max(classIou.size(), row.classIou.size()));
    for (std::size_t i = 0; i < row.classIou.size(); ++i) classIou[i].addPoint(step, row.classIou[i]);
    validations.push_back(std::move(row));
}

}  // namespace dn::ui
