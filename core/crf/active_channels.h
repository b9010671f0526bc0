#pragma once

#include <vector>

#include "core/domain/score_map.h"
#include "core/kernels/cpu/buffer.h"

namespace dn::crf {

using cpu::Buffer;

/// Packs the active classes, the only ones that are filtered, into interleaved channels. A class is active if its
/// probability is close to the maximum at some pixel. Inactive classes keep their unary term but send no messages,
/// which has little effect because they are improbable everywhere. Their sum is stored in the channel after the active
/// ones.
class ActiveChannels {
public:
    /// `probabilities` must outlive this object.
    explicit ActiveChannels(const ScoreMap& probabilities);

    int activeCount() const { return static_cast<int>(activeClasses_.size()); }
    int stride() const { return stride_; }
    const float* priors() const { return priors_.at(0); }

    /// Returns 1 for each active channel and 0 for the other channels.
    std::vector<float> makeMessageMask() const;

    /// Removes classes that are no longer active if that reduces the stride, and repacks `marginals` accordingly.
    void pruneInactive(Buffer<float>& marginals);

    /// Expands the packed `marginals` to all classes.
    ScoreMap unpack(const float* marginals) const;

private:
    int computeStride(std::size_t classCount) const;
    void setActiveClasses(std::vector<int> activeClasses);

    const ScoreMap* probabilities_;
    std::vector<int> activeClasses_;
    std::vector<int> inactiveClasses_;
    int stride_ = 0;
    Buffer<float> priors_;
};

}  // namespace dn::crf
