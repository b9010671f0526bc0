#include "core/runs/run_score.h"

#include <algorithm>
#include <ranges>

#include "core/domain/tr.h"

namespace dn {
namespace {

/// Returns the scores of all classes but the background, with their indices.
auto listForegroundScores(const RunScore& score, const ClassTable& classes) {
    return std::views::enumerate(score.classes) | std::views::take(classes.size()) |
           std::views::filter([background = findBackgroundIndex(classes)](const auto& entry) {
               return std::get<0>(entry) != background;
           });
}

Message summarizeScore(const RunStatus& status, const RunScore& score, double foregroundIou) {
    const std::size_t imageCount = status.validationImages.size();
    std::vector<Message> parts{
        score.isFromRegions
            ? i18n::tr("foreground mean IoU {:.3f} on held-out regions of {} image(s); new images may score lower",
                       foregroundIou, imageCount)
            : i18n::tr("foreground mean IoU {:.3f} on {} held-out image(s)", foregroundIou, imageCount)};
    if (score.precedesRefit) parts.push_back(i18n::tr("the model then trained on those too"));
    return joinMessages(std::move(parts), "; ");
}

Message adviseOnUnlearnedClass(const ClassTable& classes, int classIndex, const ClassScore& score) {
    const std::string& name = classes[classIndex].name;
    const int confusedClass = score.confusedClass.value_or(-1);
    if (confusedClass >= 0 && confusedClass < std::ssize(classes) && confusedClass != findBackgroundIndex(classes)) {
        return i18n::tr("'{}' was not learned: it is confused with '{}'. Label more examples of both", name,
                        classes[confusedClass].name);
    }
    if (score.isOverpredicted) {
        return i18n::tr(
            "'{}' was not learned: it is predicted where it is absent. Correct and approve images with such errors",
            name);
    }
    return i18n::tr("'{}' was not learned: most of it is missed. Label it in more images than the current {}", name,
                    score.imageCount);
}

}  // namespace

std::optional<double> computeForegroundIou(const RunScore& score, const ClassTable& classes) {
    double sum = 0;
    int count = 0;
    for (const auto& [index, classScore] : listForegroundScores(score, classes)) {
        sum += classScore.iou.value_or(0);
        count += classScore.iou ? 1 : 0;
    }
    return count > 0 ? std::optional(sum / count) : std::nullopt;
}

double computeSelectionScore(std::span<const ClassScore> classScores) {
    double sum = 0;
    int count = 0;
    for (const ClassScore& score : classScores) {
        sum += score.iou.value_or(0) + score.objectF1.value_or(0);
        count += score.iou ? 1 : 0;
    }
    return sum / std::max(1, count);
}

bool hasLearnedNothing(const RunStatus& status) {
    return status.score && computeForegroundIou(*status.score, status.classes) &&
           std::ranges::none_of(listForegroundScores(*status.score, status.classes) | std::views::values,
                                [](const ClassScore& score) { return score.iou >= minLearnedIou; });
}

RunScoreReport describeRunScore(const RunStatus& status) {
    const auto foregroundIou = status.score ? computeForegroundIou(*status.score, status.classes) : std::nullopt;
    if (!status.score || !foregroundIou) {
        if (!status.bestMeanIou)
            return {i18n::tr("there is no score: it requires labelled images that the model has not trained on")};
        return {i18n::tr("mean IoU {:.3f} on {} validation image(s), at step {}", *status.bestMeanIou,
                         status.validationImages.size(), status.bestStep)};
    }
    RunScoreReport report{summarizeScore(status, *status.score, *foregroundIou)};
    for (const auto& [index, score] : listForegroundScores(*status.score, status.classes)) {
        const std::string& name = status.classes[index].name;
        if (!score.iou) {
            report.advice.push_back(score.imageCount == 0
                                        ? i18n::tr("'{}' was not learned: no image has it. Label a few examples", name)
                                        : i18n::tr("'{}' has no score. Label it in another image", name));
            continue;
        }
        report.classLines.push_back(
            score.objectF1 ? i18n::tr("{}: IoU {:.3f}, object F1 {:.3f}", name, *score.iou, *score.objectF1)
                           : i18n::tr("{}: IoU {:.3f}", name, *score.iou));
        if (*score.iou < minLearnedIou)
            report.advice.push_back(adviseOnUnlearnedClass(status.classes, static_cast<int>(index), score));
    }
    return report;
}

std::optional<std::filesystem::path> findContinuationModel(const RunDirectory& run) {
    for (const auto& file : {run.validatedModelFile(), run.bestModelFile()}) {
        if (std::filesystem::exists(file)) return file;
    }
    return std::nullopt;
}

}  // namespace dn
