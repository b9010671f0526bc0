#include "core/crf/dense_crf.h"

#include <cmath>
#include <optional>
#include <utility>

#include "core/crf/active_channels.h"
#include "core/crf/lattice.h"
#include "core/crf/position_filter.h"
#include "core/domain/parallel.h"
#include "core/domain/tr.h"

namespace dn {
namespace {

using crf::Buffer;

/// One mean-field iteration and its buffers, for one channel stride.
class MeanFieldStep {
public:
    MeanFieldStep(const crf::Lattice& lattice, Size size, int stride, const CrfOptions& options)
        : lattice_(&lattice),
          size_(size),
          edgeWeight_(static_cast<float>(options.edgeWeight)),
          positionFilter_(size, stride, options.smoothSigma, options.smoothWeight, options.normalize),
          values_(lattice.makeValues(stride)) {}

    int stride() const { return values_.stride; }

    void run(const crf::ActiveChannels& channels, const float* marginals, float* nextMarginals) {
        lattice_->splatAndBlur(marginals, values_);
        const std::vector<float> messageMask = channels.makeMessageMask();
        const int bandCount = getParallelThreadCount();
        parallelFor(bandCount, [&](int bandIndex) {
            std::vector<float> scratch;
            for (int y = size_.height * bandIndex / bandCount; y < size_.height * (bandIndex + 1) / bandCount; ++y) {
                const std::ptrdiff_t rowOffset = std::ptrdiff_t{y} * size_.width * stride();
                positionFilter_.filterRow(marginals, y, nextMarginals + rowOffset, scratch);
                lattice_->sliceRow(values_, y, edgeWeight_, nextMarginals + rowOffset);
                values_.kernels.computeMarginals(nextMarginals + rowOffset, channels.priors() + rowOffset,
                                                 messageMask.data(), size_.width, stride());
            }
        });
    }

private:
    const crf::Lattice* lattice_;
    Size size_;
    float edgeWeight_;
    crf::PositionFilter positionFilter_;
    crf::Lattice::Values values_;
};

void validateCrfOptions(CrfOptions options) {
    for (const Option& option : options.options()) {
        const auto* const* number = std::get_if<double*>(&option.value);
        if (number != nullptr && (std::isnan(**number) || **number < option.minValue || **number > option.maxValue)) {
            throw Error(i18n::tr("'{}' is {:.15g}, outside the range {:.15g} to {:.15g}", option.name, **number,
                                 option.minValue, option.maxValue));
        }
    }
}

}  // namespace

ScoreMap runDenseCrf(const Image& image, const ScoreMap& probabilities, const CrfOptions& options, const Task& task) {
    if (image.size() != probabilities.size())
        throw Error(i18n::tr("the CRF's image is {}x{}, but its probability map is {}x{}", image.width(),
                             image.height(), probabilities.width(), probabilities.height()));
    validateCrfOptions(options);
    task.throwIfStopped();
    if (probabilities.empty() || options.iterations <= 0) return probabilities;
    crf::ActiveChannels channels(probabilities);
    if (channels.activeCount() < 2) return probabilities;

    crf::Lattice lattice(image, options.edgeSigma, options.colorSigma);
    if (options.normalize) lattice.normalize();
    std::optional<MeanFieldStep> step;
    Buffer<float> marginals(image.size().area() * channels.stride());
    Buffer<float> nextMarginals;
    for (int iteration = 0; iteration < options.iterations; ++iteration) {
        task.reportProgress("CRF", iteration, options.iterations);
        // Most classes that become inactive do so in the first iterations.
        if (iteration == 1 || iteration == 3) channels.pruneInactive(marginals);
        if (!step || step->stride() != channels.stride()) {
            step.emplace(lattice, image.size(), channels.stride(), options);
            nextMarginals = Buffer<float>(image.size().area() * channels.stride());
        }
        step->run(channels, iteration == 0 ? channels.priors() : marginals.at(0), nextMarginals.at(0));
        std::swap(marginals, nextMarginals);
    }
    return channels.unpack(marginals.at(0));
}

}  // namespace dn
