#pragma once

#include <filesystem>

#include "core/nn/network.h"

namespace dn {

/// Network::createView, cached in a file in `cacheDirectory` that is named by the hash of the pixels. The tensors are
/// memory-mapped, so memory use does not grow with the number of views.
View loadOrCreateView(const Network& network, const Image& image, const Box& window, Size size, bool mirrored,
                      const std::filesystem::path& cacheDirectory, const Task& task);

}  // namespace dn
