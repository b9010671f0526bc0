#include <format>
#include <mutex>
#include <set>

#include "core/datasets/formats/common/class_list.h"
#include "core/datasets/formats/common/id_allocator.h"
#include "core/datasets/formats/common/json_attributes.h"
#include "core/datasets/formats/common/relative_paths.h"
#include "core/datasets/formats/common/shape_rasterizer.h"
#include "core/datasets/formats/common/shape_writer.h"
#include "core/datasets/formats/common/splits.h"
#include "core/datasets/formats/cvat/cvat_attributes.h"
#include "core/datasets/formats/cvat/cvat_geometry.h"
#include "core/datasets/formats/cvat/cvat_header.h"
#include "core/datasets/formats/cvat/cvat_xml.h"
#include "core/domain/translation.h"
#include "core/platform/text.h"

namespace dn {
namespace {

/// The children of an <image>, by their position in it.
using CvatElements = std::multimap<std::int64_t, pugi::xml_node>;

/// Raises the z_order of each shape that would otherwise lie beneath one that it overlaps.
void raiseCvatZOrders(const ExportImage& image, const std::vector<std::vector<pugi::xml_node>>& nodes, Size size) {
    std::vector<std::int64_t> zOrders(nodes.size(), std::numeric_limits<int>::min());
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        for (const pugi::xml_node node : nodes[index])
            zOrders[index] = std::max<std::int64_t>(zOrders[index], node.attribute("z_order").as_int());
    }
    for (const auto& [upper, lower] : findOverlaps(image.listObjects(), size)) {
        const bool mayTie = image.shapes[upper].source && isOnTopByArea(image.shapes[upper], image.shapes[lower]);
        const std::int64_t minZOrder = zOrders[lower] + (mayTie ? 0 : 1);
        if (zOrders[upper] >= minZOrder) continue;
        zOrders[upper] = minZOrder;
        for (const pugi::xml_node node : nodes[upper]) ensureXmlAttribute(node, "z_order") = minZOrder;
    }
}

/// Gives a group to each object that has several elements and none yet.
void groupCvatParts(const std::vector<std::vector<pugi::xml_node>>& nodes) {
    IdAllocator groupIds;
    for (const auto& parts : nodes) {
        for (const pugi::xml_node node : parts) groupIds.reserve(node.attribute("group_id").value());
    }
    for (const auto& parts : nodes) {
        if (parts.size() < 2 || std::string_view(parts.front().attribute("group_id").as_string("0")) != "0") continue;
        for (const std::int64_t group = groupIds.allocate(); const pugi::xml_node node : parts)
            ensureXmlAttribute(node, "group_id") = group;
    }
}

class CvatXmlWriter : public ShapeWriter {
public:
    explicit CvatXmlWriter(const ExportContext& context)
        : ShapeWriter(context, {.zOrder = true,
                                .attributes = true,
                                .polylinesAndPoints = true,
                                .ignoredPixels = true,
                                .unlabeledImages = true}),
          images_(context.dataset.items.size()) {}

    void addImage(const ExportEntry& entry, ExportImage image) override {
        pugi::xml_document scratchDocument;
        std::vector<std::vector<pugi::xml_node>> nodes;
        CvatElements elements;
        for (const ExportShape& shape : image.shapes) {
            const auto& parts = nodes.emplace_back(makeElements(scratchDocument, entry, shape));
            for (std::size_t part = 0; part < parts.size(); ++part)
                elements.emplace(shape.hasSourceGeometry() ? shape.source->positions[part] : shape.position,
                                 parts[part]);
            const std::scoped_lock lock(mutex_);
            declareAttributes(usedAttributes_[shape.object->classId], shape.object->attributes);
        }
        groupCvatParts(nodes);
        raiseCvatZOrders(image, nodes, entry.size);
        // An image that was labeled after its import still has its frame's attributes.
        const std::optional<ImageSource> source = image.source ? image.source : findUnlabeledSource(entry);
        if (source) addTags(scratchDocument, entry, *source, elements);
        storeImage(entry, source, elements, image.shapes.empty() && image.hasLabeledPixels);
    }

    bool addUnlabeledImage(const ExportEntry& entry) override {
        const std::optional<ImageSource> source = findUnlabeledSource(entry);
        if (source) storeImage(entry, source, {}, false);
        return source.has_value();
    }

    void finish(std::span<const ExportEntry> entries) override {
        IdAllocator frameIds(0);
        std::vector<PendingImage*> images;
        for (const ExportEntry& entry : entries) frameIds.reserve(images.emplace_back(&images_[entry.index])->id);
        std::ranges::stable_sort(images, {}, &PendingImage::order);
        const std::string header = "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<annotations>\n" +
                                   formatCvatHeader(files_, listDeclarations());
        std::vector<std::string_view> parts{header};
        std::set<std::pair<std::string, std::string>> usedIds;
        for (PendingImage* image : images) {
            if (image->id.empty() || !usedIds.emplace(image->subset, image->id).second)
                image->id = std::to_string(frameIds.allocate());
            parts.insert(parts.end(), {"  <image id=\"", image->id, "\"", image->remainder});
        }
        parts.emplace_back("</annotations>\n");
        writeFile("annotations.xml", parts);
        writeFile("labelmap.txt", formatLabelMapFile(classes(), false));
    }

private:
    /// Frame ids are assigned when all images are known.
    struct PendingImage {
        std::pair<std::size_t, std::int64_t> order;  ///< The source file, and the position in it.
        std::string subset;
        std::string id;         ///< Digits; empty for a new image.
        std::string remainder;  ///< The element's text after the id.
    };

    static std::optional<ImageSource> findUnlabeledSource(const ExportEntry& entry) {
        const std::optional<ImageOrigin>& origin = entry.item->origin;
        if (!origin || origin->format != cvatXmlFormatName || origin->unlabeledFields.empty()) return std::nullopt;
        return parseImageSource({origin->format, origin->unlabeledFields});
    }

    std::vector<pugi::xml_node> makeElements(pugi::xml_node parent, const ExportEntry& entry,
                                             const ExportShape& shape) const {
        const ObjectRecord& object = *shape.object;
        std::vector<pugi::xml_node> nodes;
        const auto addElement = [&](std::size_t part) {
            return nodes.emplace_back(appendXml(parent, shape.source
                                                            ? shape.source->annotations[part].get<std::string>()
                                                            : R"(<mask label="" occluded="0" z_order="0"/>)"));
        };
        const bool isStroke = isPolylineOrPoints(object.geometry);
        if (shape.hasSourceGeometry()) {
            for (std::size_t part = 0; part < shape.source->positions.size(); ++part) addElement(part);
        } else if (isBoxWithoutMask(object) ||
                   (isStroke &&
                    (object.region.empty() || strokeGeometry(object.geometry, entry.size) == object.region))) {
            setCvatOutline(addElement(0), object.geometry, !object.region.empty());
            if (!object.region.empty()) addLoss(entry, Loss::strokeWidth);
        } else if (keepsPolygon(entry, shape, [&] { return fillCornerPolygon(object.geometry.parts, entry.size); })) {
            for (const std::vector<PointF>& part : object.geometry.parts) setCvatPolygon(addElement(0), part);
        } else if (!object.region.empty()) {
            setCvatMask(addElement(0), object.region);
        }
        for (const pugi::xml_node node : nodes) {
            ensureXmlAttribute(node, "label") = chooseLabel(object.classId, node.attribute("label").value()).c_str();
            updateCvatAttributes(node, object.attributes);
        }
        return nodes;
    }

    /// A tag follows its class through renaming and deletion.
    void addTags(pugi::xml_node parent, const ExportEntry& entry, const ImageSource& source,
                 CvatElements& elements) const {
        const auto file = std::ranges::find(files_, source.fileKey, &SourceFile::key);
        for (const Json& tag : getJsonMember(source.fields, "tags")) {
            const pugi::xml_node node = appendXml(parent, tag.at(1));
            pugi::xml_attribute label = node.attribute("label");
            if (const std::string name = normalizeName(label.value());
                file != files_.end() && file->classIds.contains(name)) {
                const ClassId id = file->classIds.at(name);
                if (id != ignoreId && !findClassIndexById(classes(), id)) {
                    addLoss(entry, Loss::tags);
                    continue;
                }
                label = chooseLabel(id, label.value()).c_str();
            }
            elements.emplace(tag.at(0).get<std::int64_t>(), node);
        }
    }

    void storeImage(const ExportEntry& entry, const std::optional<ImageSource>& source, const CvatElements& elements,
                    bool isReviewed) {
        pugi::xml_document document;
        pugi::xml_node image = appendXml(
            document, source ? jsonToString(getJsonMember(source->fields, "element"))
                             : std::format(R"(<image width="{}" height="{}"/>)", entry.size.width, entry.size.height));
        image.prepend_attribute("name") = entry.name.c_str();
        // The source's spelling of the subset is kept, and names the image's directory.
        std::string subset = image.attribute("subset").value();
        if (subset.empty() || parseSplitName(subset) != entry.splits ||
            getFileName(sanitizeRelativePath(subset)) != subset)
            subset = entry.splitDirectory;
        if (subset.empty()) image.remove_attribute("subset");
        if (!subset.empty()) ensureXmlAttribute(image, "subset") = subset.c_str();
        image.remove_attribute(cvatReviewedAttribute);
        if (isReviewed) image.append_attribute(cvatReviewedAttribute) = true;
        for (const auto& [position, node] : elements) image.append_copy(node);
        std::string id = image.attribute("id").value();
        if (id.find_first_not_of("0123456789") != std::string::npos) id.clear();
        image.remove_attribute("id");
        copyUprightImage(entry, std::filesystem::path("images") / subset / entry.name);
        const std::size_t fileIndex =
            std::ranges::find(files_, source ? source->fileKey : "", &SourceFile::key) - files_.begin();
        images_[entry.index] = {{fileIndex, source ? source->position : 0},
                                subset,
                                id,
                                serializeXml(image, 1).substr(std::string_view("  <image").size())};
    }

    std::vector<CvatLabelDeclaration> listDeclarations() {
        ClassTable labels = classes();
        labels.push_back({ignoreId, ignoreLabel, getPaletteColor(ignoreId)});
        auto declaredAttributes = context().dataset.attributes;
        std::vector<CvatLabelDeclaration> declarations;
        for (const ClassInfo& info : labels) {
            const bool isRequired =
                usedAttributes_.contains(info.id) || (info.id != ignoreId && info.id != backgroundClassId());
            declarations.push_back({info, declaredAttributes[info.id], usedAttributes_[info.id], isRequired});
        }
        return declarations;
    }

    std::vector<SourceFile> files_ = listOwnSourceFiles();
    std::vector<PendingImage> images_;
    std::mutex mutex_;
    /// Has an entry for each class that a shape uses.
    std::map<ClassId, std::vector<AttributeDefinition>> usedAttributes_;
};

}  // namespace

DatasetFormat makeCvatXmlFormat() {
    return {cvatXmlFormatName,
            i18n::trLater("CVAT for images (XML)"),
            readCvatXml,
            makeWriter<CvatXmlWriter>,
            false,
            ".zip"};
}

}  // namespace dn
