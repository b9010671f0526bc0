#pragma once

#include "core/domain/class_table.h"
#include "core/domain/score_map.h"

namespace dn {

ScoreMap softmax(ScoreMap scores);

/// Whether a pixel's class distribution is uniform, as it is where no box covers the pixel.
inline bool isUniformDistribution(float maxProbability, int channels) {
    return channels > 1 && maxProbability * static_cast<float>(channels) < 1.0001F;
}

/// Returns the weighted mean of two maps of equal size. Where `boxMap` is uniform, only `imageMap` is used.
ScoreMap computeMeanEnsemble(const ScoreMap& boxMap, const ScoreMap& imageMap, float boxWeight);

/// The ensemble of the authors' released code, on pre-softmax scores: softmax(boxMap × max(imageMap, 0)).
ScoreMap computeProductEnsemble(ScoreMap boxMap, const ScoreMap& imageMap);

/// Returns the most probable class per pixel. A uniform distribution gives the background, or `ignoreId` if there is no
/// background class.
LabelMap computeArgmaxLabels(const ScoreMap& probabilities, const ClassTable& classes);

/// Returns the argmax of `probabilities` resized to `size`, without materializing the resized map. `coarse` is the
/// result of computeArgmaxLabels at the original size.
LabelMap upsampleLabels(const LabelMap& coarse, const ScoreMap& probabilities, const ClassTable& classes, Size size);

inline LabelMap computeArgmaxLabels(const ScoreMap& probabilities, const ClassTable& classes, Size size) {
    return upsampleLabels(computeArgmaxLabels(probabilities, classes), probabilities, classes, size);
}

}  // namespace dn
