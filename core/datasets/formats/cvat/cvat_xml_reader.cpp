#include <format>

#include "core/datasets/dataset_source.h"
#include "core/datasets/formats/common/class_list.h"
#include "core/datasets/formats/common/json_attributes.h"
#include "core/datasets/formats/common/layer_builder.h"
#include "core/datasets/formats/common/relative_paths.h"
#include "core/datasets/formats/common/splits.h"
#include "core/datasets/formats/cvat/cvat_attributes.h"
#include "core/datasets/formats/cvat/cvat_geometry.h"
#include "core/datasets/formats/cvat/cvat_header.h"
#include "core/datasets/formats/cvat/cvat_xml.h"
#include "core/datasets/item_layers.h"
#include "core/domain/tr.h"
#include "core/platform/files.h"
#include "core/platform/text.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

struct CvatFile {
    fs::path path;
    std::shared_ptr<pugi::xml_document> document;
    std::string key;  ///< SourceFile::key.
    pugi::xml_node rootNode() const { return document->child("annotations"); }
};

struct CvatLabels {
    ClassNameResolver classes;
    std::map<ClassId, std::vector<AttributeDefinition>> attributes;
};

struct DepthLimitWalker : pugi::xml_tree_walker {
    bool for_each(pugi::xml_node& /*node*/) override { return depth() < maxNestingDepth; }
};

/// Returns nullopt if the XML is not a CVAT annotation file.
std::optional<CvatFile> parseCvatFile(const fs::path& path) {
    CvatFile file{path, std::make_shared<pugi::xml_document>()};
    const pugi::xml_parse_result parseResult = file.document->load_file(path.c_str(), cvatParseOptions);
    if (!parseResult)
        throw Error(path, i18n::tr("invalid XML: {} at byte {}", parseResult.description(), parseResult.offset));
    if (DepthLimitWalker walker; !file.document->traverse(walker)) {
        throw Error(path, i18n::tr("XML nesting exceeds the limit of {} levels", maxNestingDepth));
    }
    if (file.rootNode().empty()) return std::nullopt;
    // pugixml treats unknown encodings as UTF-8 without validation; readText throws on invalid UTF-8.
    if (parseResult.encoding == pugi::encoding_utf8) readText(path);
    return file;
}

/// Returns an empty label for an element that does not become a record.
std::string getCvatShapeLabel(pugi::xml_node element) {
    return isCvatShape(element) ? normalizeName(element.attribute("label").value()) : "";
}

SourceShape parseCvatShape(pugi::xml_node node, int position, const CvatLabels& labels, Size size) {
    SourceShape shape{parseCvatGeometry(node, size), serializeXml(node), position};
    ObjectRecord& object = shape.object;
    object.classId = labels.classes.getClassId(getCvatShapeLabel(node));
    object.zOrder = node.attribute("z_order").as_int();
    const auto definitions = labels.attributes.find(object.classId);
    object.attributes = definitions == labels.attributes.end() ? parseCvatAttributes(node, {})
                                                               : parseCvatAttributes(node, definitions->second);
    const std::string_view type = node.name();
    const std::string group = node.attribute("group_id").as_string("0");
    const bool isGrouped = !group.empty() && group != "0";
    // The grouped areas of one label are the parts of one object, unless their attributes differ.
    if (isGrouped && (type == "polygon" || type == "mask" || type == "ellipse")) {
        Json key{{"group", group}};
        updateJsonAttributes(key, "attributes", object.attributes);
        shape.group = toJsonString(key);
    }
    shape.hasKeypoints = type == "skeleton";
    shape.hasOtherFields = isGrouped || type == "ellipse" || node.attribute("occluded").as_bool() ||
                           node.attribute("rotation").as_double() != 0;
    return shape;
}

/// Returns the image's attributes, and its elements that do not become records.
ImageSource makeCvatImageSource(const CvatFile& file, pugi::xml_node image, std::int64_t imagePosition) {
    pugi::xml_document document;
    pugi::xml_node element = document.append_child("image");
    for (const pugi::xml_attribute attribute : image.attributes()) element.append_copy(attribute);
    element.remove_attribute("name");
    Json tags = Json::array();
    for (int position = 0; const pugi::xml_node child : image.children()) {
        ++position;
        if (child.type() == pugi::node_element && getCvatShapeLabel(child).empty())
            tags.push_back({position, serializeXml(child)});
    }
    return {.fileKey = file.key,
            .position = imagePosition,
            .fields = {{"element", serializeXml(element)}, {"tags", tags}},
            .tagCount = tags.size()};
}

LabelLayers loadCvatImage(const CvatFile& file, pugi::xml_node image, std::int64_t imagePosition, Size size,
                          const CvatLabels& labels, Diagnostics& diagnostics) {
    const std::string name = image.attribute("name").value();
    const Size declaredSize{image.attribute("width").as_int(size.width), image.attribute("height").as_int(size.height)};
    requireSameSize(file.path, name, declaredSize, size);
    LayerBuilder builder(cvatXmlFormatName, diagnostics, file.path, name);
    for (int position = 0; const pugi::xml_node shape : image.children()) {
        ++position;
        if (getCvatShapeLabel(shape).empty()) continue;
        builder.addShape(std::format("{} {}", shape.name(), position),
                         [&] { return parseCvatShape(shape, position, labels, size); });
    }
    const bool isUnlabeled = builder.empty() && !image.attribute(cvatReviewedAttribute).as_bool();
    return builder.finish(size, isUnlabeled ? ignoreId : labels.classes.defaultClassId(),
                          makeCvatImageSource(file, image, imagePosition));
}

/// Appends the declared labels, except skeleton points, followed by the labels that the shapes use.
void addCvatLabels(const CvatFile& file, std::vector<std::string>& labels) {
    for (const pugi::xml_node label : listCvatLabels(file.rootNode())) labels.push_back(getCvatLabelName(label));
    for (const pugi::xml_node image : file.rootNode().children("image")) {
        for (const pugi::xml_node shape : image.children()) labels.push_back(getCvatShapeLabel(shape));
    }
    std::erase(labels, "");
}

/// Adds the file's colors, attribute declarations and header to `datasetIndex`.
void addCvatHeader(CvatFile& file, const ClassNameResolver& classes, DatasetIndex& datasetIndex) {
    SourceFile& sourceFile = datasetIndex.sourceFiles.emplace_back(
        makeSourceFile(cvatXmlFormatName, file.path, extractCvatHeader(file.rootNode())));
    file.key = sourceFile.key;
    for (const pugi::xml_node label : listCvatLabels(file.rootNode())) {
        const std::string name = getCvatLabelName(label);
        if (name.empty()) continue;
        const ClassId id = sourceFile.classIds[name] = classes.getClassId(name);
        const std::optional<int> index = findClassIndexById(datasetIndex.classes, id);
        if (!index) continue;
        Rgb& color = datasetIndex.classes[*index].color;
        color = parseCvatColor(label).value_or(color);
        if (const auto definitions = parseCvatDefinitions(label); !definitions.empty())
            mergeAttributeDefinitions(datasetIndex.attributes[id], definitions);
    }
}

void addCvatItems(const CvatFile& file, const std::shared_ptr<const CvatLabels>& labels, DatasetSource& source,
                  DatasetIndex& datasetIndex) {
    if (const std::size_t trackCount = file.rootNode().select_nodes("track").size(); trackCount > 0) {
        source.diagnostics()->addProblem(
            i18n::tr("its tracks ({}) were left out; export as \"CVAT for images\"", trackCount).withFile(file.path));
    }
    const fs::path annotationDirectory = file.path.parent_path();
    for (std::int64_t position = 0; const pugi::xml_node image : file.rootNode().children("image")) {
        ++position;
        const std::string name = toForwardSlashes(image.attribute("name").value());
        const std::string subset =
            image.attribute("subset").as_string(canonicalizeSplitName(file.path.stem().string()).value_or("").c_str());
        const std::vector<std::string> splits = parseSplitName(subset);
        ImageOrigin origin{cvatXmlFormatName, sanitizeRelativePath(name), splits.empty() ? "" : splits.front()};
        const fs::path imageFile = source.findImage(
            name, {annotationDirectory / "images" / subset, annotationDirectory / "images", annotationDirectory},
            splits);
        DatasetItem& item =
            datasetIndex.items.emplace_back(joinRelativePath(origin.split, origin.name), imageFile, splits);
        // CVAT exports every frame of a task, whether or not anyone has annotated it.
        const auto isElement = [](pugi::xml_node child) { return child.type() == pugi::node_element; };
        if (image.find_child(isElement).empty() && !image.attribute(cvatReviewedAttribute).as_bool()) {
            origin.unlabeledFields = serializeSource(makeCvatImageSource(file, image, position));
        } else {
            setLayerLoader(item, findBackgroundId(datasetIndex.classes),
                           [file, image, position, labels, diagnostics = source.diagnostics()](Size size) {
                               return loadCvatImage(file, image, position, size, *labels, *diagnostics);
                           });
        }
        item.origin = std::move(origin);
    }
}

}  // namespace

std::optional<DatasetIndex> readCvatXml(DatasetSource& source) {
    std::vector<CvatFile> files;
    std::vector<std::string> labelNames;
    for (const std::string& name : source.findFilesWithSuffix(".xml")) {
        source.task().throwIfStopped();
        try {
            if (auto file = parseCvatFile(source.root() / name))
                addCvatLabels(files.emplace_back(std::move(*file)), labelNames);
        } catch (const Error& error) {
            source.diagnostics()->addProblem(error.message());
        }
    }
    if (files.empty()) return std::nullopt;
    const auto labels = std::make_shared<CvatLabels>(ClassNameResolver(source, labelNames));
    DatasetIndex datasetIndex{.classes = labels->classes.table(), .allowsOverlap = true};
    for (CvatFile& file : files) addCvatHeader(file, labels->classes, datasetIndex);
    labels->attributes = datasetIndex.attributes;
    for (const CvatFile& file : files) addCvatItems(file, labels, source, datasetIndex);
    return datasetIndex;
}

}  // namespace dn
