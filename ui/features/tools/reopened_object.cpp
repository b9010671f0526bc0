#include "ui/features/tools/reopened_object.h"

#include <QCoreApplication>
#include <numeric>

#include "ui/document/label_edits.h"
#include "ui/document/object_edits.h"

namespace dn::ui {
namespace {

struct ObjectCorrection {
    Q_DECLARE_TR_FUNCTIONS(ObjectCorrection)
};

std::shared_ptr<const ReopenedObject> findDrawnPredictedObject(const Document& document,
                                                               const ProjectSettings& settings, Point pixel) {
    const auto& prediction = document.prediction();
    const bool isApproved =
        document.status() == ImageStatus::approved ||
        std::ranges::any_of(document.approvedBoxes(), [pixel](const Box& box) { return box.contains(pixel); });
    if (!prediction || isApproved || !findUnpaintedIds(settings)[getPixelLabel(document.labels(), pixel).classId])
        return nullptr;
    const auto classIndex = findClassIndexById(prediction->classes, getPixelLabel(prediction->labels, pixel).classId);
    if (!classIndex || classIndex == findBackgroundIndex(prediction->classes) ||
        !isModelClassVisible(settings, prediction->classes[*classIndex]))
        return nullptr;
    ClassLookupTable<ClassId> identityMapping{};
    std::ranges::iota(identityMapping, 0);
    return std::make_shared<const ReopenedObject>(findRegionAt(prediction->labels, pixel, identityMapping), 0,
                                                  unpaintedId, prediction->classes[*classIndex]);
}

}  // namespace

std::shared_ptr<const ReopenedObject> reopenObject(Workspace& workspace, Point pixel) {
    const Document& document = *workspace.navigator().document();
    const ProjectSettings& settings = workspace.session().settings();
    const ClassId classId = settings.computeIdRemap()[getPixelLabel(document.labels(), pixel).classId];
    if (const ObjectPtr object = findEditableObject(workspace, pixel))
        return std::make_shared<const ReopenedObject>(object->region, object->id, classId);
    const ObjectPtr topObject = document.labelEditor().findObjectAt(pixel);
    if (settings.locked.contains(classId) || (topObject && topObject->isLocked)) return nullptr;  // Already reported.
    auto object = findDrawnPredictedObject(document, settings, pixel);
    if (!object) emit workspace.statusMessage(ObjectCorrection::tr("There is no object here to correct."));
    return object;
}

QString correctObject(Document& document, const ProjectSettings& settings, const QString& text,
                      const ReopenedObject& object, const Region& region) {
    const ObjectPtr current =
        findCurrentVersion(document, settings.computeIdRemap(),
                           std::make_shared<const ObjectRecord>(
                               ObjectRecord{.id = object.id, .classId = object.classId, .region = object.region}));
    if (!current) return paintObject(document, settings, text, {region, object.classId, Author::model});
    const Region preservedRegion = subtractRegion(current->region, subtractRegion(object.region, region));
    draftReshape(document, settings, current, uniteRegions(preservedRegion, subtractRegion(region, object.region)),
                 Author::model);
    document.commit(text);
    return {};
}

}  // namespace dn::ui
