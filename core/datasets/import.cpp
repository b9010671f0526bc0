#include "core/datasets/import.h"

#include <set>

#include "core/datasets/formats/common/json_attributes.h"
#include "core/datasets/formats/common/source_fields.h"
#include "core/datasets/image_matcher.h"
#include "core/datasets/item_layers.h"
#include "core/domain/tr.h"
#include "core/io/image_file.h"
#include "core/io/pages.h"
#include "core/platform/files.h"
#include "core/platform/write_error.h"
#include "core/project/labels/final_labels.h"
#include "core/project/storage/maintenance.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

/// Adds missing classes to `settings`, and returns the lookup table from source class id to project class id.
ClassLookupTable<ClassId> mergeClassesIntoProject(const ClassTable& classes, ProjectSettings& settings) {
    const ClassTable existingClasses = settings.classes;
    ClassLookupTable<ClassId> ids{};
    ids.fill(ignoreId);
    ids[unpaintedId] = unpaintedId;
    for (const ClassInfo& info : classes) {
        const auto index = findClassIndexByName(existingClasses, info.name);
        ids[info.id] = index ? existingClasses[*index].id : settings.addClass(info.name, info.color, info.id);
    }
    return ids;
}

/// Adds the declarations and the choices that the project's classes lack.
void mergeAttributesIntoProject(const DatasetIndex& source, const ClassLookupTable<ClassId>& ids,
                                ProjectSettings& settings) {
    for (const auto& [classId, definitions] : source.attributes) {
        if (!settings.isObjectClass(ids[classId]) || definitions.empty()) continue;
        mergeAttributeChoices(settings.attributes[ids[classId]], definitions);
        mergeAttributeDefinitions(settings.attributes[ids[classId]], definitions);
    }
}

/// Stores the source's dataset-level fields, and the origins of the images whose labels it supplies.
void mergeSourcesIntoProject(const Project& project, const ImportPlan& plan, const ClassLookupTable<ClassId>& ids,
                             bool replaceExistingLabels) {
    SourceCatalog catalog = readSourceCatalog(project.dataDirectory());
    const bool wasEmpty = catalog.origins.empty();
    for (SourceFile file : plan.source.sourceFiles) {
        for (auto& [category, id] : file.classIds) id = ids[id];
        const auto existing = std::ranges::find(catalog.files, file.key, &SourceFile::key);
        (existing == catalog.files.end() ? catalog.files.emplace_back() : *existing) = std::move(file);
    }
    catalog.origins.insert_range(plan.unlabeledOrigins);
    for (const ImportPlan::Row& row : plan.rows) {
        if (row.target == ImportPlan::Target::labeled && !replaceExistingLabels) continue;
        catalog.origins.erase(row.name);
        if (const auto& origin = plan.source.items[row.itemIndex].origin) catalog.origins[row.name] = *origin;
    }
    if (!wasEmpty || !catalog.origins.empty()) writeSourceCatalog(project.dataDirectory(), catalog);
}

/// Copies a new image into the project. If `writeLabels` fails, neither the image nor its labels remain.
void addImage(const Project& project, const std::string& name, std::string_view bytes,
              const std::function<void()>& writeLabels) {
    const fs::path file = project.imageFile(name);
    std::error_code ignored;
    if (fs::exists(fs::symlink_status(file, ignored))) throwWriteError(file, make_error_code(std::errc::file_exists));
    try {
        writeAtomically(file, bytes);
        writeLabels();
    } catch (const Error&) {
        fs::remove_all(project.labelFiles(name).directory(), ignored);
        fs::remove(file, ignored);
        throw;
    }
}

void addPlanRow(ImportPlan& plan, std::size_t itemIndex, const Project& project, ImageMatcher& matcher,
                std::set<std::string>& matchedNames) {
    using enum ImportPlan::Target;
    const DatasetItem& item = plan.source.items[itemIndex];
    const std::optional<std::string> name = matcher.findMatch(item);
    if (!name) {
        plan.rows.push_back(
            {itemIndex, matcher.allocateUniqueName(item), item.loadLabels ? newImage : newUnlabeledImage});
    } else if (item.loadLabels) {
        if (!matchedNames.insert(*name).second)
            throw Error(item.name, i18n::tr("duplicate annotation for the image {}", *name));
        plan.rows.push_back({itemIndex, *name, isLabeled(project.readRecord(*name).status) ? labeled : unlabeled});
    } else if (item.origin) {
        plan.unlabeledOrigins[*name] = *item.origin;
    }
}

void importRow(const Project& project, const ImportPlan& plan, const ImportPlan::Row& row,
               const ClassLookupTable<ClassId>& ids, const ClassTable& classes) {
    const DatasetItem& item = plan.source.items[row.itemIndex];
    Annotation annotation;
    if (item.loadLabels) {
        LabelLayers layers = loadItemLayers(item, readImageSize(item.imageFile));
        remapClassIds(layers, ids);
        annotation = makeImportedAnnotation(std::move(layers));
    }
    const auto writeLabels = [&] {
        if (item.loadLabels) project.writeAnnotation(row.name, annotation, classes);
    };
    if (row.target == ImportPlan::Target::newImage || row.target == ImportPlan::Target::newUnlabeledImage) {
        addImage(project, row.name, readImageBytes(item.imageFile, plan.source.decodeOptions.pageMode), writeLabels);
    } else {
        writeLabels();
    }
}

void tryMaintainProject(const Project& project, const Task& task) {
    try {
        maintainProject(project, task, [](const std::string&, const std::function<void()>& write) { write(); });
    } catch (const std::exception&) {
        return;  // The import is complete, and the next write resumes the maintenance.
    }
}

}  // namespace

int ImportPlan::countRows(Target target) const {
    return static_cast<int>(std::ranges::count(rows, target, &Row::target));
}

ImportPlan planImport(const Project& project, const fs::path& source, const Task& task) {
    ProjectSettings settings = project.readSettings();
    ImportPlan plan{openDatasetIndex(
        source, {.imageDirectory = project.directory(), .decodeOptions = settings.decodeOptions}, task)};
    const std::size_t existingClassCount = settings.classes.size();
    mergeClassesIntoProject(plan.source.classes, settings);
    for (const ClassInfo& info : std::span(settings.classes).subspan(existingClassCount))
        plan.newClasses.push_back(info.name);

    ImageMatcher matcher(project, settings.decodeOptions.pageMode);
    std::set<std::string> matchedNames;
    for (std::size_t index = 0; index < plan.source.items.size(); ++index) {
        task.reportProgress(i18n::tr("Matching images"), static_cast<std::int64_t>(index),
                            std::ssize(plan.source.items));
        const DatasetItem& item = plan.source.items[index];
        if (!item.loadLabels && !item.origin) {
            plan.source.diagnostics->addImageNote(i18n::tr("Images without labels were left out"), item.name);
            continue;
        }
        try {
            addPlanRow(plan, index, project, matcher, matchedNames);
        } catch (const std::runtime_error& error) {
            plan.source.diagnostics->addProblem(getErrorMessage(error));
        }
    }
    return plan;
}

std::optional<ImportPreview> previewImport(const ImportPlan& plan, const Task& task) {
    std::optional<ImportPreview> preview;
    const std::optional<ClassId> background = findBackgroundId(plan.source.classes);
    std::int64_t doneCount = 0;
    for (const ImportPlan::Row& row : plan.rows) {
        task.reportProgress(i18n::tr("Checking labels"), doneCount++, std::ssize(plan.rows));
        const DatasetItem& item = plan.source.items[row.itemIndex];
        if (!item.loadLayers) continue;
        ImportPreview& counts = preview ? *preview : preview.emplace();
        try {
            const LabelLayers layers = item.loadLayers(readImageSize(item.imageFile));
            for (const ObjectPtr& object : listCountedObjects(layers, background)) {
                ++counts.objectCount;
                if (object->region.empty()) ++counts.objectWithoutMaskCount;
            }
            if (const auto source = parseImageSource(layers.source)) counts.tagCount += source->tagCount;
        } catch (const Error& error) {
            plan.source.diagnostics->addProblem(error.message());
        }
    }
    return preview;
}

ImportReport applyImport(const Project& project, const ImportPlan& plan, bool replaceExistingLabels, const Task& task) {
    ProjectSettings settings = project.readSettings();
    const ClassLookupTable<ClassId> ids = mergeClassesIntoProject(plan.source.classes, settings);
    mergeAttributesIntoProject(plan.source, ids, settings);
    settings.allowsOverlap = settings.allowsOverlap || plan.source.allowsOverlap;
    project.writeSettings(settings);
    mergeSourcesIntoProject(project, plan, ids, replaceExistingLabels);
    ImportReport report;
    std::int64_t doneCount = 0;
    for (const ImportPlan::Row& row : plan.rows) {
        try {
            task.reportProgress(i18n::tr("Importing"), doneCount++, std::ssize(plan.rows));
            // Replace only labels that already existed when the plan was shown to the user.
            const bool mayReplace = replaceExistingLabels && row.target == ImportPlan::Target::labeled;
            if (!mayReplace && isLabeled(project.readRecord(row.name).status)) {
                ++report.preservedCount;
                continue;
            }
            importRow(project, plan, row, ids, settings.classes);
            if (row.target != ImportPlan::Target::newUnlabeledImage) ++report.importedCount;
        } catch (const Cancelled&) {
            report.cancelled = true;
            break;
        } catch (const StorageError& error) {
            report.storageError = error.what();
            break;
        } catch (const Error& error) {
            plan.source.diagnostics->addProblem(error.message());
        }
    }
    if (!report.cancelled && report.storageError.empty()) tryMaintainProject(project, task);
    return report;
}

}  // namespace dn
