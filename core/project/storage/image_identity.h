#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace dn {

/// Identifies an image's content, whatever its name.
struct ImageFingerprint {
    std::uint64_t fileSize = 0;
    std::string digest;  ///< computeFileDigest of the whole file.
    std::string page;    ///< The suffix of a TIFF's virtual file name, such as "_page2"; empty for the first image.
    auto operator<=>(const ImageFingerprint&) const = default;
};

/// Describes the image that labels were made for. Its file is given by the name of the label directory.
struct ImageIdentity {
    std::optional<ImageFingerprint> fingerprint;  ///< Unset before format version 3.
    std::optional<int> z;                         ///< The slice and the frame in a sequence.
    std::optional<int> t;
    bool operator==(const ImageIdentity&) const = default;
};

}  // namespace dn
