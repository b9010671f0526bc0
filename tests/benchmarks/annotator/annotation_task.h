#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "core/domain/dataset.h"
#include "core/domain/model.h"

namespace dn::bench {

/// The IoU with the ground truth at which the annotator is satisfied with a mask.
inline constexpr double targetIou = 0.75;

/// One object, and the result of prompting it. Both arms share that result.
struct TargetObject {
    ClassId classId = 0;
    CroppedMask truth;
    CroppedMask promptedMask;
    int clickCount = 0;  ///< Corrective clicks after the box.
};

struct TargetImage {
    std::shared_ptr<const Image> image;
    std::vector<TargetObject> objects;
};

/// Prompts each object with its tight box, then clicks the innermost pixel of the larger error until the mask reaches
/// targetIou, at most five times. Reads the results from `cacheDirectory` if they are there; it may be empty.
TargetImage promptAllObjects(const Sample& sample, const PromptModel& model,
                             const std::filesystem::path& cacheDirectory);

/// What the annotator did in one arm, and how good the labels are.
struct AnnotationLog {
    std::map<std::string, int> actionCounts;
    int objectCount = 0;
    int promptedCount = 0;
    int belowTargetCount = 0;
    double iouSum = 0;

    int countActions() const;
    void recordLabel(const TargetObject& object, const CroppedMask& mask);

    /// Records the box, the clicks, the Enter key and the label.
    void recordPrompt(const TargetObject& object);
};

}  // namespace dn::bench
