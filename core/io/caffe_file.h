#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace dn {

struct CaffeBlob {
    std::vector<std::int64_t> shape;
    std::string_view floats;  ///< Unaligned little-endian floats; `shape` gives their count.
};

struct CaffeNet {
    std::string name;
    std::map<std::string, std::vector<CaffeBlob>> layers;  ///< Only layers that have weights.
};

/// Parses a .caffemodel in the legacy or the current layer format. The result points into `bytes`. Throws Error with
/// the cause.
CaffeNet parseCaffeNet(std::string_view bytes);

}  // namespace dn
