#pragma once

#include "core/datasets/diagnostics.h"
#include "core/datasets/formats/common/source_fields.h"
#include "core/project/labels/label_layers.h"

namespace dn {

/// One annotation of a source file.
struct SourceShape {
    ObjectRecord object;  ///< Its class, pixels, geometry, attributes and crowd flag, and the source's z-order if any.
    Json annotation;
    std::int64_t position = 0;  ///< In its file.
    std::string group;          ///< Shapes of one class form one object if they have the same, non-empty group.
    bool hasKeypoints = false;
    bool hasOtherFields = false;
};

/// Builds one image's layers from its annotations.
class LayerBuilder {
public:
    /// `annotationPath` and `imageName` are used in messages.
    LayerBuilder(std::string_view format, Diagnostics& diagnostics, std::filesystem::path annotationPath,
                 std::string imageName);

    /// If `parse` throws, the shape is reported as a problem and skipped. Throws Error above `maxObjects` objects.
    void addShape(const Message& shapeName, const std::function<SourceShape()>& parse);

    bool empty() const { return entries_.empty(); }

    /// Numbers the objects in file order. Among equal z-orders, smaller objects lie on top. The other pixels get
    /// `defaultClassId`, or are ignored if the image has only boxes, polylines and points without pixels.
    LabelLayers finish(Size size, ClassId defaultClassId, ImageSource imageSource);

private:
    struct Entry {
        ObjectRecord object;
        ObjectSource source;
    };

    void mergeShape(SourceShape shape);

    std::string format_;
    Diagnostics& diagnostics_;
    std::filesystem::path annotationPath_;
    std::string imageName_;
    std::vector<Entry> entries_;
    std::map<std::pair<ClassId, std::string>, std::size_t> entryIndexByGroup_;
};

}  // namespace dn
