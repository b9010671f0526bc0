#include "core/project/storage/project.h"

#include <set>

#include "core/datasets/dataset_source.h"
#include "core/datasets/formats/common/relative_paths.h"
#include "core/datasets/formats/project/project_source.h"
#include "core/datasets/item_layers.h"
#include "core/datasets/writer.h"
#include "core/domain/tr.h"
#include "core/io/image_file.h"
#include "core/io/pages.h"
#include "core/project/labels/fill.h"
#include "core/project/labels/final_labels.h"

namespace dn {
namespace {

/// Returns the stored prediction, mapped to the project's class ids, as an approved annotation.
Annotation readPredictionAsAnnotation(const Project& project, const std::string& name,
                                      const ProjectSettings& settings) {
    std::optional<StoredPrediction> prediction = project.readPrediction(name);
    if (!prediction) throw Error(project.imageFile(name), i18n::tr("the image's prediction no longer exists"));
    ClassLookupTable<ClassId> ids{};
    ids.fill(unpaintedId);
    for (const ClassInfo& info : prediction->classes) {
        const std::optional<ClassId> id = settings.mapModelClass(info.name);
        if (!id)
            throw Error(project.imageFile(name),
                        i18n::tr("the prediction has the unknown class {}; predict the image again", info.name));
        ids[info.id] = *id;
    }
    for (ClassId& id : prediction->labels.classes.pixels()) id = ids[id];
    return {ImageStatus::approved, makeLabelLayers(prediction->labels)};
}

void addPredictedClasses(const Project& project, const std::string& name, ProjectSettings& settings) {
    const std::optional<StoredPrediction> prediction = project.readPrediction(name);
    if (!prediction) return;
    for (const ClassInfo& info : prediction->classes) {
        if (!settings.mapModelClass(info.name)) settings.addClass(info.name, info.color, info.id);
    }
}

/// Adds the fields that imports brought. A corrupt catalog is reported, but does not block the labels.
void addSourceCatalog(const Project& project, DatasetIndex& datasetIndex, Diagnostics& diagnostics) {
    SourceCatalog catalog;
    try {
        catalog = readSourceCatalog(project.dataDirectory());
    } catch (const Error& error) {
        diagnostics.addProblem(error.message());
    }
    datasetIndex.sourceFiles = std::move(catalog.files);
    for (DatasetItem& item : datasetIndex.items) {
        if (auto entry = catalog.origins.extract(item.name)) item.origin = std::move(entry.mapped());
    }
    for (auto& [name, origin] : catalog.origins) {
        if (origin.unlabeledFields.empty() || isOutsideRoot(name) || !imageExists(project.imageFile(name))) continue;
        datasetIndex.items.push_back({.name = name, .imageFile = project.imageFile(name), .origin = std::move(origin)});
    }
}

std::optional<DatasetIndex> readProject(DatasetSource& source) {
    const std::optional<ProjectSource> projectSource = ProjectSource::find(source);
    if (!projectSource) return std::nullopt;
    const Project& project = projectSource->project();
    const auto settings = std::make_shared<ProjectSettings>(projectSource->settings());
    DatasetIndex datasetIndex{.listsAllPages = true};
    std::set<std::string> seenModels;
    for (const auto& [name, record] : projectSource->readRecords()) {
        const bool isPredicted = !isLabeled(record.status);
        if (isPredicted && (!source.options().includePredictions || !record.prediction)) continue;
        if (isPredicted && record.prediction && seenModels.insert(record.prediction->model).second)
            addPredictedClasses(project, name, *settings);
        if (isPredicted)
            source.diagnostics()->addImageNote(
                i18n::tr("A model's predictions, which nobody has checked, stand as labels"), name);
        if (record.status == ImageStatus::inProgress) {
            source.diagnostics()->addImageNote(
                record.hasApprovedBoxes
                    ? i18n::tr("In images with approved rectangles, all outside them counts as ignored")
                    : i18n::tr("In images that are not approved yet, unpainted pixels count as ignored"),
                name);
        }
        setLayerLoader(
            datasetIndex.items.emplace_back(name, project.imageFile(name)), settings->findBackground(),
            [project, settings, name = name, isPredicted](Size size) {
                Annotation annotation =
                    isPredicted ? readPredictionAsAnnotation(project, name, *settings) : project.readAnnotation(name);
                requireSameSize(project.dataDirectory() / "labels" / name, name, annotation.layers.size(), size);
                return finalizeLayers(std::move(annotation), *settings);
            });
    }
    if (datasetIndex.items.empty()) return std::nullopt;
    datasetIndex.classes = settings->classes;
    datasetIndex.decodeOptions = settings->decodeOptions;
    datasetIndex.attributes = settings->attributes;
    datasetIndex.allowsOverlap = settings->allowsOverlap;
    addSourceCatalog(project, datasetIndex, *source.diagnostics());
    projectSource->completeIndex(datasetIndex);
    return datasetIndex;
}

class ProjectWriter : public DatasetWriter {
public:
    explicit ProjectWriter(const ExportContext& context) : DatasetWriter(context) {
        if (isPreview()) return;
        getProject().writeSettings({.classes = classes(),
                                    .decodeOptions = {.intensity = decodeOptions().intensity},
                                    .attributes = context.dataset.attributes,
                                    .allowsOverlap = context.dataset.allowsOverlap});
    }

    void addEntry(const ExportEntry& entry) override {
        if (isPreview() && !entry.item->loadLayers) return;
        const Annotation annotation = makeImportedAnnotation(loadLayers(entry));
        if (isPreview()) return;
        copyImage(entry, getImageName(entry));
        getProject().writeAnnotation(getImageName(entry), annotation, classes());
    }

    bool addUnlabeledImage(const ExportEntry& entry) override {
        copyImage(entry, getImageName(entry));
        return true;
    }

    void finish(std::span<const ExportEntry> entries) override {
        SourceCatalog catalog{listSourceFiles()};
        for (const ExportEntry& entry : entries) {
            if (entry.item->origin) catalog.origins[getImageName(entry)] = *entry.item->origin;
        }
        if (!isPreview() && !(catalog.files.empty() && catalog.origins.empty()))
            writeSourceCatalog(getProject().dataDirectory(), catalog);
    }

private:
    static std::string getImageName(const ExportEntry& entry) {
        return joinRelativePath(entry.splitDirectory, entry.name);
    }

    Project getProject() const { return Project(context().outputDirectory); }
};

}  // namespace

DatasetFormat makeProjectFormat() {
    return {"project", i18n::trLater("DeconvNet Workbench project"), readProject, makeWriter<ProjectWriter>};
}

}  // namespace dn
