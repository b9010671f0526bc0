#include "core/datasets/formats/voc/voc_boxes.h"

#include <pugixml.hpp>
#include <set>

#include "core/domain/translation.h"
#include "core/platform/files.h"
#include "core/platform/text.h"

namespace dn {
namespace {

std::vector<BoxAnnotation> readBoxAnnotations(const std::filesystem::path& file, const ClassTable& classes) {
    pugi::xml_document document;
    if (const auto parseResult = document.load_file(file.c_str()); !parseResult)
        throw Error(file, parseResult.description());
    std::vector<BoxAnnotation> objects;
    for (const pugi::xml_node object : document.child("annotation").children("object")) {
        const auto readCoordinate = [&object](const char* name) {
            return object.child("bndbox").child(name).text().as_int();
        };
        const auto classIndex = findClassIndexByName(classes, trimWhitespace(object.child_value("name")));
        const bool isUsable = classIndex && !object.child("difficult").text().as_bool();
        // VOC box coordinates are 1-based and inclusive.
        objects.push_back({{std::max(1, readCoordinate("xmin")) - 1, std::max(1, readCoordinate("ymin")) - 1,
                            readCoordinate("xmax"), readCoordinate("ymax")},
                           isUsable ? classes[*classIndex].id : ignoreId});
    }
    return objects;
}

}  // namespace

std::vector<BoxAnnotatedImage> readBoxOnlyImages(const std::filesystem::path& vocDirectory, const ClassTable& classes,
                                                 const Task& task) {
    const auto listDirectory = vocDirectory / "ImageSets" / "Segmentation";
    const auto annotationDirectory = vocDirectory / "Annotations";
    if (!std::filesystem::is_directory(annotationDirectory) || !std::filesystem::is_directory(listDirectory)) return {};
    std::set<std::string> segmentationIds;
    for (const std::string& list : listFiles(listDirectory)) {
        for (std::string& id : readLines(listDirectory / list)) segmentationIds.insert(std::move(id));
    }
    const std::vector<std::string> names = listFiles(annotationDirectory);
    std::vector<BoxAnnotatedImage> images;
    for (std::int64_t index = 0; index < std::ssize(names); ++index) {
        task.reportProgress(i18n::tr("Reading the boxes"), index, std::ssize(names));
        const std::filesystem::path name = names[index];
        const auto image = vocDirectory / "JPEGImages" / (name.stem() += ".jpg");
        if (getLowercaseExtension(name) != ".xml" || segmentationIds.contains(name.stem().string()) ||
            !std::filesystem::exists(image))
            continue;
        if (auto objects = readBoxAnnotations(annotationDirectory / name, classes); !objects.empty())
            images.push_back({image, std::move(objects)});
    }
    return images;
}

}  // namespace dn
