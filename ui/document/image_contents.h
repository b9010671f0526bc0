#pragma once

#include <QString>

#include "core/image/pyramid.h"
#include "core/project/editing/label_editor.h"
#include "core/project/storage/overwrite_guard.h"

namespace dn::ui {

/// Throws Error if the image in `file` no longer has the size at which it was labeled.
void requireLabeledSize(const std::filesystem::path& file, Size imageSize, Size labeledSize);

/// An image's labels without their flat maps. They stay in memory while the image has an undo history.
struct LabelState {
    Revision revision;
    StoredBase storedBase;

    /// Reads the labels of an image of `imageSize`, which are unpainted if none are stored. Throws Error.
    static LabelState read(const Project& project, const std::string& name, Size imageSize);
};

/// The data that is read, on a worker thread, when an image is opened.
struct ImageContents {
    LabelState state;
    std::shared_ptr<const ImagePyramid> pyramid;
    LabelEditor labelEditor;
    std::shared_ptr<const StoredPrediction> prediction;
    QString labelLoadError;             ///< Why the stored labels cannot be used; empty if they can.
    IntensityRanges measuredIntensity;  ///< Set for a 16-bit image if the decode options have no intensity range.

    /// Takes the labels from `cachedState`, if set, instead of from disk. Throws Error if the image is unreadable.
    static ImageContents read(const Project& project, const std::string& name, DecodeOptions decodeOptions,
                              const std::optional<LabelState>& cachedState);
};

}  // namespace dn::ui
