#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "core/domain/decode_options.h"
#include "core/domain/task.h"
#include "core/domain/translation.h"

namespace dn {

// A TIFF may contain several images. The first is addressed by the file name, and the others by virtual file names that
// every reader in core/io accepts: stack_page2.tif is the second page of stack.tif, and stack_plane2.tif is its second
// group of channels. If a real file has that name, the number is zero-padded: stack_page02.tif.

/// A TIFF image file directory (IFD). The default value denotes the first page, or the whole of a non-TIFF file.
struct TiffDirectory {
    int index = 0;
    std::uint64_t offset = 0;  ///< File offset; 0 for the first directory and for an unreachable one.
};

/// Where an image's pixels are stored.
struct ImageLocation {
    std::filesystem::path file;
    std::vector<TiffDirectory> directories{TiffDirectory{}};  ///< One TIFF directory per page of the image.
    bool isWholeFile = true;  ///< Whether a copy of `file` decodes to this image with the default options.

    /// Does not throw for a missing or corrupt image; the error is reported when the image is read.
    static ImageLocation resolve(const std::filesystem::path& image, TiffPageMode pageMode);
};

/// Returns the names of the images in `directory / name`, starting with `name`. Opens only .tif and .tiff files.
std::vector<std::string> listImagesInFile(const std::filesystem::path& directory, const std::string& name,
                                          TiffPageMode pageMode);

/// Concatenates the results of listImagesInFile for each of `names`.
std::vector<std::string> listImagesInFiles(const std::filesystem::path& directory,
                                           const std::vector<std::string>& names, TiffPageMode pageMode,
                                           const Task& task);

/// Shown when a multi-page TIFF is split into several images and the user has not selected a page mode.
inline constexpr const char* multiPageNotice = i18n::trLater(
    "Each page of a multi-page TIFF is taken as an image; --pages channels takes them as the channels of one");

}  // namespace dn
