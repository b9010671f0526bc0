#pragma once

#include "app/cli/shared/input_images.h"

namespace dn::cli {

/// The flags --pages and --intensity, and the resolution of their defaults.
class DecodeFlags {
public:
    void declareArguments(Arguments& arguments) { arguments.add(options_.options(), "Images"); }

    /// Parses the flags; unset options are taken from `modelDefaults`. Throws UsageError.
    DecodeOptions parseOptions(const DecodeOptions& modelDefaults = {}) const;

    /// Appends the additional images of each multi-page file to `images`, and returns one set of options for all of
    /// them. Precedence: the flags, `modelDefaults`, the project that contains the first image, and finally intensity
    /// ranges measured on the images.
    DecodeOptions resolveAndExpandPages(std::vector<InputImage>& images, const DecodeOptions& modelDefaults,
                                        const Task& task) const;

private:
    RawDecodeOptions options_;
};

}  // namespace dn::cli
