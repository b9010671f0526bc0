#include "core/review/sample_project.h"

#include <format>

#include "core/domain/translation.h"
#include "core/image/objects.h"
#include "core/io/image_file.h"
#include "core/platform/files.h"
#include "core/platform/staged_output.h"
#include "core/platform/write_error.h"
#include "core/project/labels/fill.h"
#include "core/project/storage/project.h"

namespace dn {
namespace {

void mislabelLargestObject(Labels& labels, ClassId trueClass, ClassId wrongClass) {
    const auto objects = listObjects(labels);
    const ObjectInfo largest = std::ranges::max(
        objects, {}, [trueClass](const ObjectInfo& object) { return object.classId == trueClass ? object.area : 0; });
    for (std::size_t i = 0; i < labels.objects.pixels().size(); ++i) {
        if (labels.objects.pixels()[i] == largest.id) labels.classes.pixels()[i] = wrongClass;
    }
}

void writeScenes(const Project& project, const Task& task) {
    ProjectSettings settings;
    const ClassId berry = settings.addClass("berry", Rgb{0, 114, 178}, 1);
    const ClassId leaf = settings.addClass("leaf", Rgb{240, 228, 66}, 2);
    project.writeSettings(settings);
    const auto makeImageName = [](int index) { return std::format("scene-{:02}.jpg", index + 1); };
    for (int index = 0; index < sampleImageCount; ++index) {
        task.reportProgress(i18n::tr("Drawing the sample project"), index, sampleImageCount);
        SampleScene scene = drawSampleScene(index);
        writeImage(project.imageFile(makeImageName(index)), scene.image);
        if (index == sampleMislabeledImageIndex) mislabelLargestObject(scene.labels, berry, leaf);
        if (index < sampleApprovedImageCount) {
            project.writeAnnotation(makeImageName(index), {ImageStatus::approved, makeLabelLayers(scene.labels)},
                                    settings.classes);
        }
    }
    writeAtomically(project.directory() / "README.txt",
                    std::format("DeconvNet Workbench drew these images, and the labels of the first {}.\n"
                                "One berry in {} is labelled as a leaf on purpose, for the review queue to find.\n",
                                sampleApprovedImageCount, makeImageName(sampleMislabeledImageIndex)));
}

}  // namespace

void makeSampleProject(const std::filesystem::path& directory, const Task& task) {
    prepareStagedDestination("sample", directory);
    try {
        const StagedOutput output(directory);
        writeScenes(Project(output.contentDirectory()), task);
        output.publish(output.contentDirectory());
    } catch (const std::filesystem::filesystem_error& error) {
        throwWriteError(directory, error.code());
    }
}

}  // namespace dn
