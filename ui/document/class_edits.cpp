#include "ui/document/class_edits.h"

namespace dn::ui {
namespace {

void setClassColors(Workspace& workspace, const QString& text, const std::map<ClassId, Rgb>& colors) {
    const auto makeColorChange = [](const std::map<ClassId, Rgb>& newColors) {
        return [newColors](ProjectSettings& settings) {
            for (ClassInfo& info : settings.classes) {
                if (newColors.contains(info.id)) info.color = newColors.at(info.id);
            }
        };
    };
    std::map<ClassId, Rgb> oldColors;
    for (const auto& entry : colors)
        oldColors[entry.first] = workspace.session().settings().findClass(entry.first)->color;
    if (oldColors != colors)
        workspace.editor().commitSettingsChange(text, makeColorChange(colors), makeColorChange(oldColors));
}

void toggleSetMembership(Workspace& workspace, std::set<ClassId> ProjectSettings::* ids, ClassId id,
                         const QString& addText, const QString& removeText) {
    const auto makeMembershipChange = [ids, id](bool isMember) {
        return [=](ProjectSettings& settings) {
            (settings.*ids).erase(id);
            if (isMember) (settings.*ids).insert(id);
        };
    };
    const bool wasMember = (workspace.session().settings().*ids).contains(id);
    // Pushing an undo command would clear the redo history, so bypass the undo stack while redo is possible.
    if (workspace.navigator().document() != nullptr && workspace.navigator().document()->undoStack().canRedo()) {
        workspace.session().changeSettings(makeMembershipChange(!wasMember));
        return;
    }
    workspace.editor().commitSettingsChange(wasMember ? removeText : addText, makeMembershipChange(!wasMember),
                                            makeMembershipChange(wasMember));
}

void setAttributeDefinitions(ProjectSettings& settings, ClassId id,
                             const std::vector<AttributeDefinition>& definitions) {
    settings.attributes.erase(id);
    if (!definitions.empty()) settings.attributes.emplace(id, definitions);
}

std::vector<AttributeDefinition> mergeDefinitions(std::vector<AttributeDefinition> definitions,
                                                  const std::vector<AttributeDefinition>& others) {
    mergeAttributeChoices(definitions, others);
    mergeAttributeDefinitions(definitions, others);
    return definitions;
}

}  // namespace

std::optional<ClassId> addClass(Workspace& workspace, const std::string& name) {
    const ClassTable& classes = workspace.session().settings().classes;
    if (const auto existingIndex = findClassIndexByName(classes, name)) return classes[*existingIndex].id;
    const auto id = std::make_shared<std::optional<ClassId>>();
    const auto add = [id, name](ProjectSettings& settings) {
        if (!*id) *id = settings.addClass(name);
        if (settings.findClass(**id) == nullptr) settings.restoreClass(**id, maxClasses);
    };
    const auto remove = [id, &workspace](ProjectSettings& settings) {
        const bool isReplacement = std::ranges::contains(settings.retired, **id, &RetiredClass::replacement);
        const bool isQueued = std::ranges::any_of(workspace.editor().queuedEdits(),
                                                  [&id](const Edit* edit) { return edit->preview.classId == **id; });
        if (isReplacement || isQueued || workspace.editor().wasClassPainted(**id))
            throw Error(Workspace::tr("the class cannot be removed, because another image uses it").toStdString());
        settings.retireClass(**id, unpaintedId);
    };
    return workspace.editor().commitSettingsChange(Workspace::tr("Add class"), add, remove) ? *id : std::nullopt;
}

void recolorClass(Workspace& workspace, ClassId id, Rgb color) {
    setClassColors(workspace, Workspace::tr("Recolour class"), {{id, color}});
}

void applyDistinctColors(Workspace& workspace) {
    std::map<ClassId, Rgb> colors;
    for (const ClassInfo& info : workspace.session().settings().classes) {
        if (workspace.session().settings().isObjectClass(info.id))
            colors.emplace(info.id, getDistinctColor(static_cast<int>(colors.size())));
    }
    setClassColors(workspace, Workspace::tr("Recolour classes"), colors);
}

std::vector<AttributeDefinition> getAttributeDefinitions(const ProjectSettings& settings, ClassId id) {
    return settings.attributes.contains(id) ? settings.attributes.at(id) : std::vector<AttributeDefinition>();
}

void declareAttributes(Workspace& workspace, ClassId id, const std::vector<AttributeDefinition>& definitions) {
    const auto oldDefinitions = getAttributeDefinitions(workspace.session().settings(), id);
    if (definitions == oldDefinitions) return;
    workspace.editor().commitSettingsChange(
        Workspace::tr("Declare attributes"),
        [=](ProjectSettings& settings) { setAttributeDefinitions(settings, id, definitions); },
        [=](ProjectSettings& settings) { setAttributeDefinitions(settings, id, oldDefinitions); });
}

void retireClass(Workspace& workspace, ClassId id, ClassId replacementId) {
    const ProjectSettings& current = workspace.session().settings();
    const int classIndex = findClassIndexById(current.classes, id).value_or(0);
    const auto oldDefinitions = getAttributeDefinitions(current, replacementId);
    const auto newDefinitions = current.isObjectClass(replacementId)
                                    ? mergeDefinitions(oldDefinitions, getAttributeDefinitions(current, id))
                                    : oldDefinitions;
    // Declarations that were edited since, from another image's history, stay.
    const auto replaceDefinitions = [replacementId](ProjectSettings& settings, const auto& from, const auto& to) {
        if (getAttributeDefinitions(settings, replacementId) == from)
            setAttributeDefinitions(settings, replacementId, to);
    };
    workspace.editor().commitSettingsChange(
        replacementId < maxClasses ? Workspace::tr("Merge classes") : Workspace::tr("Delete class"),
        [=](ProjectSettings& settings) {
            settings.retireClass(id, replacementId);
            replaceDefinitions(settings, oldDefinitions, newDefinitions);
        },
        [=](ProjectSettings& settings) {
            settings.restoreClass(id, classIndex);
            replaceDefinitions(settings, newDefinitions, oldDefinitions);
        });
}

void toggleClassHidden(Workspace& workspace, ClassId id) {
    toggleSetMembership(workspace, &ProjectSettings::hidden, id, Workspace::tr("Hide class"),
                        Workspace::tr("Show class"));
}

void toggleClassLocked(Workspace& workspace, ClassId id) {
    toggleSetMembership(workspace, &ProjectSettings::locked, id, Workspace::tr("Lock class"),
                        Workspace::tr("Unlock class"));
}

}  // namespace dn::ui
