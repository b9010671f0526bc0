#pragma once

#include <random>

#include "core/io/image_file.h"
#include "core/project/editing/region.h"
#include "core/project/storage/project.h"
#include "tests/support/flat_labels.h"
#include "tests/support/object_records.h"

namespace dn {

/// Returns labels with 300 disks of random position and size.
inline Labels makeRandomDiskLabels(Size size, unsigned seed, int classCount = 5) {
    std::mt19937 rng(seed);
    Labels labels = makeUnpaintedLabels(size);
    for (ObjectId object = 1; object <= 300; ++object) {
        const PointF center{1.0 * (rng() % size.width), 1.0 * (rng() % size.height)};
        const Region disk = rasterizeStroke(center, center, size.width / (10.0 + rng() % 40), size);
        paintLabels(labels, disk, {static_cast<ClassId>(1 + object % classCount), object});
    }
    return labels;
}

inline void writeSyntheticImage(const std::filesystem::path& file, const Labels& labels) {
    Image image(labels.classes.size());
    std::minstd_rand rng(1);
    std::ranges::transform(labels.classes.pixels(), image.pixels().begin(), [&rng](ClassId id) {
        const auto addNoise = [noise = rng() % 24](int level) {
            return static_cast<std::uint8_t>(level % 200 + noise);
        };
        return Rgb{addNoise(id * 50), addNoise(id * 90), addNoise(id * 130)};
    });
    writeImage(file, image);
}

/// Writes two images, each with labels and a stored prediction.
inline void makeLargeProject(const Project& project, Size size, int classCount) {
    ProjectSettings settings;
    for (int index = 0; index < classCount; ++index) settings.addClass("class " + std::to_string(index));
    project.writeSettings(settings);
    const Labels labels = makeRandomDiskLabels(size, 1, classCount);
    const Annotation annotation{ImageStatus::inProgress, makeLabelLayers(labels)};
    const StoredPrediction prediction{{}, settings.classes, makeRandomDiskLabels(size, 2, classCount)};
    writeSyntheticImage(project.imageFile("1.jpg"), labels);
    std::filesystem::copy_file(project.imageFile("1.jpg"), project.imageFile("2.jpg"));
    for (const char* name : {"1.jpg", "2.jpg"}) {
        project.writeAnnotation(name, annotation, settings.classes);
        project.writePrediction(name, prediction);
    }
}

/// Writes one image with 50,000 objects.
inline void makeObjectGridProject(const Project& project, Size size, bool hasMasks) {
    ProjectSettings settings;
    for (const char* name : {"a", "b"}) settings.addClass(name);
    project.writeSettings(settings);
    writeSyntheticImage(project.imageFile("1.jpg"), makeRandomDiskLabels(size, 1));
    project.writeAnnotation("1.jpg", {ImageStatus::inProgress, test::makeObjectGrid(size, hasMasks)}, settings.classes);
}

}  // namespace dn
