#include "ui/document/label_edits.h"

#include "core/project/editing/accept.h"
#include "ui/document/background_edit.h"
#include "ui/document/suggestion_source.h"

namespace dn::ui {
namespace {

constexpr std::int64_t maxSynchronousAcceptPixels = 4'000'000;

/// Approved rectangles display no prediction, and their unpainted pixels are approved as background.
Region computeAcceptedArea(Size imageSize, const std::optional<Box>& bounds, const std::vector<Box>& approvedBoxes) {
    const Box imageBounds = Box::fromSize(imageSize);
    Region area = boxToRegion(intersect(bounds.value_or(imageBounds), imageBounds));
    for (const Box& box : approvedBoxes) area = subtractRegion(area, boxToRegion(intersect(box, imageBounds)));
    return area;
}

/// Returns the project class id for each model class id, and adds the classes that the project lacks.
std::optional<ClassLookupTable<ClassId>> resolveModelClasses(Workspace& workspace, const ClassTable& modelClasses) {
    ClassLookupTable<ClassId> ids{};
    ids.fill(unpaintedId);
    const bool succeeded = workspace.session().changeSettings([&](ProjectSettings& settings) {
        for (const ClassInfo& info : modelClasses) {
            const auto mappedId = settings.mapModelClass(info.name);
            const ClassId id = mappedId ? *mappedId : settings.addClass(info.name);
            if (!settings.locked.contains(id)) ids[info.id] = id;
        }
    });
    return succeeded ? std::optional(ids) : std::nullopt;
}

}  // namespace

bool submitEdit(Workspace& workspace, Edit edit) {
    Document* document = workspace.editor().editableDocument();
    if (document == nullptr) return false;
    edit.settings = workspace.session().settings();
    if (edit.isReady || document->hasQueuedEdits()) {
        document->enqueueEdit(std::move(edit));
        return true;
    }
    const int stepIndex = document->undoStack().index();
    if (const QString errorMessage = document->applyEdit(edit); !errorMessage.isEmpty())
        emit workspace.statusMessage(errorMessage);
    return document->undoStack().index() != stepIndex;
}

bool prepareClassForPainting(Workspace& workspace, ClassId id) {
    if (workspace.editor().editableDocument() == nullptr) return false;
    if (workspace.session().settings().locked.contains(id)) {
        emit workspace.statusMessage(Workspace::tr("This class is locked. Unlock it in the list of classes."));
        return false;
    }
    if (id != workspace.session().settings().findBackground()) {
        workspace.session().changeSettings([id](ProjectSettings& settings) { settings.hidden.erase(id); });
    }
    return true;
}

QString paintObject(Document& document, const ProjectSettings& settings, const QString& text, const NewObject& object) {
    const LabelEditor& editor = document.labelEditor();
    const ObjectRecord target = createPaintTarget(editor, settings, object.classId);
    const bool isDrawnShape = object.geometry.kind != GeometryKind::mask;
    const bool changed = document.commitChange(
        text, target.id != 0
                  ? makeReshapeChange(editor, settings, target, object.region, object.author, object.geometry)
                  : makePaintChange(editor, settings, object.region, target,
                                    isDrawnShape ? OverwritePolicy::everything : OverwritePolicy::background));
    if (changed || object.region.empty()) return {};
    return target.id != 0 ? Workspace::tr(
                                "Nothing changed: those pixels are labelled already. Turn on Overlap Objects to add an "
                                "object there.")
                          : Workspace::tr("Nothing changed: those pixels are labelled already.");
}

bool addObject(Workspace& workspace, const QString& text, const NewObject& object) {
    const auto apply = [=](Document& document, const ProjectSettings& settings) {
        return paintObject(document, settings, text, object);
    };
    if (!prepareClassForPainting(workspace, object.classId)) return false;
    return submitEdit(workspace, {.text = text,
                                  .apply = apply,
                                  .preview = {.region = object.region, .classId = object.classId},
                                  .erases = object.classId == unpaintedId});
}

std::optional<ClassId> resolveModelClass(Workspace& workspace, const ClassInfo& modelClass) {
    const auto ids = resolveModelClasses(workspace, {modelClass});
    if (!ids) return std::nullopt;
    if ((*ids)[modelClass.id] == unpaintedId) {
        emit workspace.statusMessage(Workspace::tr("The model's class \"%1\" is left out, or goes to a locked class.")
                                         .arg(QString::fromStdString(modelClass.name)));
        return std::nullopt;
    }
    return (*ids)[modelClass.id];
}

bool acceptObject(Workspace& workspace, const Region& region, const ClassInfo& modelClass) {
    if (workspace.editor().editableDocument() == nullptr) return false;
    const auto id = resolveModelClass(workspace, modelClass);
    if (!id || !addObject(workspace, Workspace::tr("Accept object"), {region, *id, Author::model})) return false;
    workspace.session().selectClass(*id);
    return true;
}

bool rejectObject(Workspace& workspace, const Region& region) {
    const auto background = workspace.session().settings().findBackground();
    if (!background) {
        emit workspace.statusMessage(Workspace::tr("Rejecting an object needs a class named \"background\"."));
        return false;
    }
    const QString text = Workspace::tr("Reject object");
    const auto apply = [text, region, id = *background](Document& document, const ProjectSettings& settings) {
        const LabelEditor& editor = document.labelEditor();
        const ObjectRecord target = createPaintTarget(editor, settings, id);
        const bool changed =
            document.commitChange(text, makePaintChange(editor, settings, region, target, OverwritePolicy::unpainted));
        return changed ? QString() : Workspace::tr("Nothing changed: those pixels are labelled already.");
    };
    if (!prepareClassForPainting(workspace, *background)) return false;
    return submitEdit(workspace, {.text = text, .apply = apply, .preview = {.region = region, .classId = *background}});
}

bool submitPrediction(Workspace& workspace, const AcceptOptions& options) {
    const Document* currentDocument = workspace.editor().editableDocument();
    if (currentDocument == nullptr || !currentDocument->prediction()) return false;
    const auto prediction = currentDocument->prediction();
    const LabelMap& predictedIds = prediction->labels.classes;
    const ClassLookupTable<bool> isPresent =
        options.bounds ? findPresentIds(predictedIds.cropped(*options.bounds)) : findPresentIds(predictedIds);
    ClassTable acceptedClasses = prediction->classes;
    std::erase_if(acceptedClasses, [&, &settings = workspace.session().settings()](const ClassInfo& info) {
        // The background counts as visible: it is where the prediction overlay draws nothing.
        const bool isVisible =
            isModelClassVisible(settings, info) || settings.mapModelClass(info.name) == settings.findBackground();
        return !isPresent[info.id] || !isVisible || options.modelClassId.value_or(info.id) != info.id;
    });
    const auto ids = resolveModelClasses(workspace, acceptedClasses);
    if (!ids) return false;

    const QString text = options.modelClassId ? Workspace::tr("Accept class") : Workspace::tr("Accept prediction");
    const auto computeChange = [prediction, ids = *ids, options](const LabelEditor& editor,
                                                                 const std::vector<Box>& approvedBoxes,
                                                                 const ProjectSettings& settings) {
        return makeAcceptChange(
            editor, prediction->labels, ids, settings, getWritableClasses(settings, options.overwritePolicy),
            computeAcceptedArea(editor.size(), options.bounds, approvedBoxes),
            getSuggestionSource(*prediction) == SuggestionSource::scribbles ? MergePolicy::scribble
                                                                            : MergePolicy::majority);
    };
    const auto commit = [&workspace, text](Document& document, LabelChange change) {
        // Not returned as an error, because that would skip an approval queued after this edit.
        if (!document.commitChange(text, std::move(change)))
            emit workspace.statusMessage(Workspace::tr("Nothing changed: those pixels are labelled already."));
        return QString();
    };
    // An approved rectangle is committed right after its prediction, and a draft is missing from the worker's copy.
    if (!options.bounds && !currentDocument->hasDraft() && currentDocument->size().area() > maxSynchronousAcceptPixels)
        return submitEdit(workspace, makeBackgroundEdit(workspace.editor().jobRunner(), text, computeChange, commit));
    const auto apply = [computeChange, commit](Document& document, const ProjectSettings& settings) {
        return commit(document, computeChange(document.labelEditor(), document.approvedBoxes(), settings));
    };
    return submitEdit(workspace, {.text = text, .apply = apply});
}

ClassTable listPredictedClasses(const StoredPrediction& prediction) {
    const ClassLookupTable<bool> isPresent = findPresentIds(prediction.labels.classes);
    ClassTable classes = prediction.classes;
    std::erase_if(classes, [&](const ClassInfo& info) {
        return !isPresent[info.id] || isSameClassName(info.name, "background");
    });
    return classes;
}

bool isModelClassVisible(const ProjectSettings& settings, const ClassInfo& modelClass) {
    const auto id = settings.mapModelClass(modelClass.name);
    return !id || (settings.isObjectClass(*id) && !settings.hidden.contains(*id));
}

Rgb getModelClassColor(const ProjectSettings& settings, const ClassInfo& modelClass) {
    const ClassInfo* projectClass = settings.findClass(settings.mapModelClass(modelClass.name).value_or(unpaintedId));
    return projectClass != nullptr ? projectClass->color : modelClass.color;
}

}  // namespace dn::ui
