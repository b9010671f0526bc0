#include "app/cli/shared/score_report.h"

#include <algorithm>
#include <format>

#include "core/platform/json.h"

namespace dn::cli {
namespace {

/// Formats the two classes that `trueClass` is most often confused with, omitting those at or below 0.5% of its pixels.
std::string formatTopConfusions(ClassId trueClass, const ConfusionMatrix& matrix, ClassTable candidates) {
    candidates.push_back({ignoreId, "no class"});
    std::erase_if(candidates, [&](const ClassInfo& candidate) {
        return candidate.id == trueClass ||
               matrix.count(trueClass, candidate.id) * 200 <= matrix.countGroundTruthPixels(trueClass);
    });
    std::ranges::stable_sort(candidates, std::greater(),
                             [&](const ClassInfo& candidate) { return matrix.count(trueClass, candidate.id); });
    candidates.resize(std::min<std::size_t>(candidates.size(), 2));
    std::string text;
    for (const ClassInfo& candidate : candidates) {
        const double fraction = static_cast<double>(matrix.count(trueClass, candidate.id)) /
                                static_cast<double>(matrix.countGroundTruthPixels(trueClass));
        text += std::format("{}{} {:.0f}%", text.empty() ? "  " : ", ", candidate.name, 100 * fraction);
    }
    return text;
}

double divideOrZero(double numerator, double denominator) { return denominator > 0 ? numerator / denominator : 0; }

double countMisclassifiedPixels(const ConfusionMatrix& matrix) {
    return static_cast<double>(matrix.countEvaluatedPixels()) * (1 - matrix.pixelAccuracy());
}

std::string formatSizeBin(std::size_t bin) {
    return bin < objectSizeLimits.size() ? std::format("under {0}x{0}", objectSizeLimits.at(bin)) : "larger";
}

std::string formatBoundaryBand(std::size_t band) {
    return band < boundaryBandWidths.size() ? std::format("within {} px", boundaryBandWidths.at(band)) : "farther";
}

nlohmann::json analysisToJson(const ErrorAnalysis& analysis, const ClassTable& classes) {
    const auto valueOrNull = [](bool isDefined, double value) {
        return isDefined ? nlohmann::json(value) : nlohmann::json();
    };
    nlohmann::json report = scoresToJson(analysis.overall(), classes);
    for (std::size_t bin = 0; const auto& [count, detectedCount, accuracySum] : analysis.bySize()) {
        report["by_object_size"].push_back({{"size", formatSizeBin(bin++)},
                                            {"objects", count},
                                            {"found", detectedCount},
                                            {"accuracy", valueOrNull(count > 0, divideOrZero(accuracySum, count))}});
    }
    for (std::size_t band = 0; const ConfusionMatrix& matrix : analysis.byBand()) {
        const auto pixels = matrix.countEvaluatedPixels();
        report["by_boundary_distance"].push_back(
            {{"distance", formatBoundaryBand(band++)},
             {"pixels", pixels},
             {"mean_iou", valueOrNull(pixels > 0, matrix.meanIou())},
             {"pixel_accuracy", valueOrNull(pixels > 0, matrix.pixelAccuracy())},
             {"share_of_mistakes",
              divideOrZero(countMisclassifiedPixels(matrix), countMisclassifiedPixels(analysis.overall()))}});
    }
    return report;
}

std::string formatAnalysis(const ErrorAnalysis& analysis, std::size_t labelWidth) {
    std::string text = std::format("\n\n{:<{}}  objects  accuracy  found", "object's area", labelWidth);
    for (std::size_t bin = 0; const auto& [count, detectedCount, accuracySum] : analysis.bySize()) {
        const std::string name = formatSizeBin(bin++);
        if (count > 0)
            text += std::format("\n{:<{}}  {:<7}  {:<8.4f}  {}", name, labelWidth, count, accuracySum / count,
                                detectedCount);
    }
    text += std::format("\n\n{:<{}}  mean IoU  pixel accuracy  share of mistakes", "to a boundary", labelWidth);
    for (std::size_t band = 0; const ConfusionMatrix& matrix : analysis.byBand()) {
        const std::string name = formatBoundaryBand(band++);
        if (matrix.countEvaluatedPixels() == 0) continue;
        text += std::format(
            "\n{:<{}}  {:<8.4f}  {:<14.4f}  {:.0f}%", name, labelWidth, matrix.meanIou(), matrix.pixelAccuracy(),
            100 * divideOrZero(countMisclassifiedPixels(matrix), countMisclassifiedPixels(analysis.overall())));
    }
    return text;
}

/// Formats three tables with one row per stage: overall scores, accuracy by object size, and mean IoU by boundary
/// distance.
std::string formatStageTables(const std::map<Stage, ErrorAnalysis>& stages, std::size_t labelWidth) {
    const auto formatCell = [](bool isDefined, double value) {
        return isDefined ? std::format("{:.4f}", value) : "none";
    };
    std::string scores = std::format("\n\n{:<{}}  mean IoU  pixel accuracy", "stage", labelWidth);
    std::string sizes = std::format("\n\n{:<{}}", "accuracy", labelWidth);
    std::string bands = std::format("\n\n{:<{}}", "mean IoU", labelWidth);
    for (std::size_t bin = 0; bin <= objectSizeLimits.size(); ++bin) sizes += std::format("{:>15}", formatSizeBin(bin));
    for (std::size_t band = 0; band <= boundaryBandWidths.size(); ++band)
        bands += std::format("{:>15}", formatBoundaryBand(band));
    for (const auto& [stage, analysis] : stages) {
        for (std::string* table : {&scores, &sizes, &bands})
            *table += std::format("\n{:<{}}", getStageName(stage), labelWidth);
        scores += std::format("  {:<8.4f}  {:.4f}", analysis.overall().meanIou(), analysis.overall().pixelAccuracy());
        for (const auto& bin : analysis.bySize())
            sizes += std::format("{:>15}", formatCell(bin.count > 0, divideOrZero(bin.accuracySum, bin.count)));
        for (const auto& band : analysis.byBand())
            bands += std::format("{:>15}", formatCell(band.countEvaluatedPixels() > 0, band.meanIou()));
    }
    return scores + sizes + bands;
}

}  // namespace

nlohmann::json scoresToJson(const ConfusionMatrix& matrix, const ClassTable& classes) {
    auto perClass = nlohmann::json::array();
    for (const ClassInfo& info : classes) {
        const auto iou = matrix.iou(info.id);
        perClass.push_back({{"id", info.id},
                            {"name", info.name},
                            {"iou", iou ? nlohmann::json(*iou) : nlohmann::json()},
                            {"pixels", matrix.countGroundTruthPixels(info.id)}});
    }
    return {{"mean_iou", matrix.meanIou()}, {"pixel_accuracy", matrix.pixelAccuracy()}, {"classes", perClass}};
}

std::string ScoreReport::toJson(const EvaluationDataset& images) const {
    const ClassTable& classes = images.classes();
    const ConfusionMatrix& matrix = stages.at(finalStage).overall();
    nlohmann::json report = analysisToJson(stages.at(finalStage), classes);
    report.update({{"model", model},
                   {"split", images.split()},
                   {"images", images.scoredCount()},
                   {"stage", getStageName(finalStage)}});
    for (const ClassInfo& trueClass : classes) {
        std::vector<std::int64_t> row;
        row.reserve(classes.size());
        for (const ClassInfo& predicted : classes) row.push_back(matrix.count(trueClass.id, predicted.id));
        report["confusion"].push_back(row);
    }
    if (stages.size() > 1) {
        for (const auto& [stage, analysis] : stages)
            report["stages"][getStageName(stage)] = analysisToJson(analysis, classes);
    }
    return toJsonString(report);
}

std::string ScoreReport::toText(const EvaluationDataset& images) const {
    const ClassTable& classes = images.classes();
    const ConfusionMatrix& matrix = stages.at(finalStage).overall();
    std::size_t labelWidth = std::string_view("pixel accuracy").size();
    for (const ClassInfo& info : classes) labelWidth = std::max(labelWidth, info.name.size());

    std::string text = std::format("{} ({}) on {}\n\n", model, getStageName(finalStage), images.formatSummary());
    text += std::format("{:<{}}  {:>6}  mistaken for\n", "class", labelWidth, "IoU");
    for (const ClassInfo& info : classes) {
        const auto iou = matrix.iou(info.id);
        text += std::format("{:<{}}  {:>6}{}\n", info.name, labelWidth, iou ? std::format("{:.4f}", *iou) : "absent",
                            formatTopConfusions(info.id, matrix, classes));
    }
    text += std::format("\n{:<{}}  {:.4f}\n{:<{}}  {:.4f}", "mean IoU", labelWidth, matrix.meanIou(), "pixel accuracy",
                        labelWidth, matrix.pixelAccuracy());
    text += formatAnalysis(stages.at(finalStage), labelWidth);
    return stages.size() > 1 ? text + formatStageTables(stages, labelWidth) : text;
}

}  // namespace dn::cli
