#pragma once

#include "core/datasets/formats/common/shapes.h"
#include "core/datasets/formats/common/source_fields.h"
#include "core/datasets/writer.h"

namespace dn {

/// What a shape-based format holds besides overlapping masks and boxes.
struct ShapeCapabilities {
    bool zOrder = false;
    bool attributes = false;
    bool crowds = false;
    bool polylinesAndPoints = false;
    bool ignoredPixels = false;
    bool unlabeledImages = false;
};

struct ExportShape {
    ObjectPtr object;
    /// Set if the record was imported from this format into this image, and is not a copy.
    std::optional<ObjectSource> source;
    /// Sorts the imported shapes in file order, and then the others from bottom to top.
    std::int64_t position = 0;

    /// Whether the geometry of `source` can be written as it came.
    bool hasSourceGeometry() const { return source && object->hasSourceGeometry; }
};

struct ExportImage {
    std::vector<ExportShape> shapes;    ///< From bottom to top.
    std::optional<ImageSource> source;  ///< Set if the image was imported from this format.
    bool hasLabeledPixels = true;

    std::vector<ObjectPtr> listObjects() const;
};

/// Whether a reader puts `upper` on top of `lower` if the file gives no z-order.
bool isOnTopByArea(const ExportShape& upper, const ExportShape& lower);

/// Base class for formats that store a list of shapes. It selects the shapes, and counts the losses that
/// ShapeCapabilities imply.
class ShapeWriter : public DatasetWriter {
public:
    ShapeWriter(const ExportContext& context, ShapeCapabilities capabilities)
        : DatasetWriter(context), capabilities_(capabilities) {}

    void addEntry(const ExportEntry& entry) final;

protected:
    /// Like addEntry.
    virtual void addImage(const ExportEntry& entry, ExportImage image) = 0;

    /// Returns the dataset-level fields that came from this format.
    std::vector<SourceFile> listOwnSourceFiles() const;

    /// Whether to write the shape as a polygon: if the format fills it with the object's pixels, or if it is an edited
    /// polygon of this format. Otherwise counts its vertices, if it has any, as lost.
    bool keepsPolygon(const ExportEntry& entry, const ExportShape& shape,
                      const std::function<Region()>& fillPolygon) const;

    /// Returns `sourceLabel` if it still names class `id`, and otherwise the class's name.
    std::string chooseLabel(ClassId id, const std::string& sourceLabel) const;

private:
    ExportShape makeShape(const ExportEntry& entry, ObjectPtr object, const std::optional<ImageSource>& image) const;
    void subtractUnsupportedShapes(const ExportEntry& entry, ExportImage& image) const;
    void addIgnoredShape(const ExportEntry& entry, const LabelLayers& layers, ExportImage& image) const;
    void countZOrderLosses(const ExportEntry& entry, const ExportImage& image) const;
    bool isForeground(ClassId id) const { return id != ignoreId && id != backgroundClassId(); }

    ShapeCapabilities capabilities_;
};

}  // namespace dn
