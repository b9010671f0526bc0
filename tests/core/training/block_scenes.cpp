#include "tests/core/training/block_scenes.h"

#include <format>
#include <random>

#include "core/image/objects.h"
#include "core/io/image_file.h"
#include "core/platform/files.h"

namespace dn::test {

std::pair<Image, LabelMap> makeBlockScene(int seed) {
    std::mt19937 rng(seed);
    const auto sampleIndex = [&rng](int count) { return static_cast<int>(rng() % count); };
    LabelMap labels({56, 48});
    labels.paste(LabelMap({14, 14}, 1), {4 + sampleIndex(8), 4 + sampleIndex(26)});
    labels.paste(LabelMap({14, 14}, 2), {30 + sampleIndex(8), 4 + sampleIndex(26)});
    Image image(labels.size());
    std::ranges::transform(labels.pixels(), image.pixels().begin(), [&](ClassId id) {
        const auto sampleIntensity = [&](bool isBright) {
            return static_cast<std::uint8_t>((isBright ? 190 : 60) + sampleIndex(30));
        };
        return Rgb{sampleIntensity(id == 1), sampleIntensity(false), sampleIntensity(id == 2)};
    });
    return {image, labels};
}

void writeBlockScenes(const std::filesystem::path& directory, int count) {
    writeAtomically(directory / "classes.txt", "background\nred\nblue\n");
    for (int seed = 0; seed < count; ++seed) {
        const auto [image, labels] = makeBlockScene(seed);
        const std::string name = std::to_string(seed) + ".png";
        writeImage(directory / "images" / name, image);
        writeLabelMap(directory / "masks" / name, labels, {});
    }
}

void writeVocBlockScenes(const std::filesystem::path& vocDirectory) {
    const ClassTable classes = makeClassTable({"background", "red", "blue"});
    writeAtomically(vocDirectory / "class_names.txt", "background\nred\nblue\n");
    writeAtomically(vocDirectory / "ImageSets/Segmentation/train.txt", "0\r\n1\r\n");
    writeAtomically(vocDirectory / "ImageSets/Segmentation/val.txt", "2\n");
    for (int seed = 0; seed < 5; ++seed) {
        const auto [image, labels] = makeBlockScene(seed);
        writeImage(vocDirectory / std::format("JPEGImages/{}.jpg", seed), image);
        if (seed < 3) writeLabelMap(vocDirectory / std::format("SegmentationClass/{}.png", seed), labels, classes);
        std::string objectsXml;
        for (const ObjectInfo& object : listObjects({labels, labelConnectedComponents(labels, 0)})) {
            objectsXml += std::format(
                "<object><name>{}</name><difficult>0</difficult><bndbox><xmin>{}</xmin><ymin>{}</ymin>"
                "<xmax>{}</xmax><ymax>{}</ymax></bndbox></object>",
                classes[object.classId].name, object.box.x0 + 1, object.box.y0 + 1, object.box.x1, object.box.y1);
        }
        writeAtomically(vocDirectory / std::format("Annotations/{}.xml", seed),
                        "<annotation>" + objectsXml + "</annotation>");
    }
}

}  // namespace dn::test
