#include "core/nn/layers/weight_init.h"

namespace dn {
namespace {

thread_local int skipWeightInitDepth = 0;

}  // namespace

Tensor initializeNormal(const Tensor& weights, double standardDeviation) {
    if (skipWeightInitDepth == 0) weights.detach().normal_(0, standardDeviation);
    return weights;
}

SkipWeightInitScope::SkipWeightInitScope() { ++skipWeightInitDepth; }

SkipWeightInitScope::~SkipWeightInitScope() { --skipWeightInitDepth; }

}  // namespace dn
