#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "core/domain/task.h"
#include "core/project/storage/image_identity.h"

namespace dn {

class FingerprintCache;

// A stored name is the path of a label directory in labels/. It is the image's name, unless the image has been renamed
// since the project was last written.

using FingerprintsByStoredName = std::map<std::string, std::optional<ImageFingerprint>>;

/// The exceptions to the rule that an image has the labels that are stored under its name.
struct LabelMatches {
    std::map<std::string, std::string> storedNameByImage;
    std::set<std::string> orphans;         ///< The stored names of labels that have no image.
    std::set<std::string> displacedNames;  ///< The orphans, and the values of `storedNameByImage`.
    std::set<std::string> changedImages;   ///< Images whose content differs from the fingerprint under their name.
};

/// Labels belong to the image of their name if it has their fingerprint, or they have none. Otherwise they belong to an
/// image with their fingerprint that the first rule gave no labels, or else to the image of their name if that is still
/// without labels. Hashes only files whose size equals that of a fingerprint.
LabelMatches matchLabelsToImages(const std::filesystem::path& projectDirectory, const FingerprintsByStoredName& stored,
                                 FingerprintCache& fingerprints, const Task& task);

}  // namespace dn
