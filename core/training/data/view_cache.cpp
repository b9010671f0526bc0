#include "core/training/data/view_cache.h"

#include <format>

#include "core/image/resample.h"
#include "core/nn/weights.h"
#include "core/platform/files.h"

namespace dn {

View loadOrCreateView(const Network& network, const Image& image, const Box& window, Size size, bool mirrored,
                      const std::filesystem::path& cacheDirectory, const Task& task) {
    const Image pixels = resampleImage(image, window, size);
    const std::string digest =
        computeSha256({reinterpret_cast<const char*>(pixels.data()), pixels.pixels().size_bytes()});
    const auto file =
        cacheDirectory / std::format("{}-{}{}.safetensors", digest.substr(0, 24), size.width, mirrored ? "m" : "");
    if (!std::filesystem::exists(file)) {
        const PrecisionScope precision(network.runtime());
        const View view = network.createView(pixels, pixels.bounds(), size, mirrored, task.withoutProgress());
        writeWeights(file, {{"pixels", view.pixels}, {"tokens", view.tokens}}, {});
    }
    const Weights stored = readWeights(file);
    return {window, stored.at("pixels"), stored.at("tokens")};
}

}  // namespace dn
