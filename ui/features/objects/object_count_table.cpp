#include "ui/features/objects/object_count_table.h"

#include <QHeaderView>

#include "core/image/objects.h"
#include "ui/common/formatting.h"
#include "ui/common/theme.h"

namespace dn::ui {
namespace {

ClassLookupTable<int> countObjectsPerClass(Labels labels, std::optional<ClassId> background) {
    ClassLookupTable<int> counts{};
    for (const ObjectInfo& object : countObjects(std::move(labels), background).objects) ++counts[object.classId];
    return counts;
}

}  // namespace

ObjectCountTable::ObjectCountTable(Workspace& workspace) : workspace_(workspace) {
    setObjectName("objectCounts");
    setAccessibleName(tr("Objects in this image"));
    setToolTip(tr("How many objects this image has, in your labels and in the prediction"));
    setHeaderLabels({tr("Objects"), tr("Labelled"), tr("Predicted")});
    setRootIsDecorated(false);
    setSelectionMode(NoSelection);
    setFocusPolicy(Qt::TabFocus);
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    header()->setSectionResizeMode(0, QHeaderView::Stretch);

    const CountedObjectTracker* tracker = &workspace.countedObjects();
    connect(tracker, &CountedObjectTracker::objectsReset, this, &ObjectCountTable::updateLabeledCounts);
    connect(tracker, &CountedObjectTracker::objectsChanged, this, &ObjectCountTable::updateLabeledCounts);
    connect(&workspace.session(), &ProjectSession::settingsChanged, this, &ObjectCountTable::updateRows);
    connect(&workspace.navigator(), &ImageNavigator::documentChanged, this, &ObjectCountTable::countPredictedObjects);
    connect(&workspace.navigator(), &ImageNavigator::predictionChanged, this, &ObjectCountTable::countPredictedObjects);
    updateRows();
}

void ObjectCountTable::updateLabeledCounts() {
    const ClassLookupTable<int>& counts = workspace_.countedObjects().countsByClass();
    if (std::exchange(labeledCounts_, counts) != counts) updateRows();
}

void ObjectCountTable::countPredictedObjects() {
    predictionJobs_.cancelJobs();
    predictedCounts_.clear();
    updateRows();
    const Document* document = workspace_.navigator().document();
    if (document == nullptr || !document->prediction()) return;
    predictionJobs_.enqueueJob(
        [this, prediction = document->prediction()](const Task&) {
            std::vector<std::pair<ClassInfo, int>> classCounts;
            const ClassLookupTable<int> counts =
                countObjectsPerClass(prediction->labels, findBackgroundId(prediction->classes));
            for (const ClassInfo& info : prediction->classes) {
                if (counts[info.id] > 0) classCounts.emplace_back(info, counts[info.id]);
            }
            return [this, classCounts] {
                predictedCounts_ = classCounts;
                updateRows();
            };
        },
        [this](const QString& reason) { emit workspace_.statusMessage(reason); });
}

void ObjectCountTable::updateRows() {
    clear();
    const Document* document = workspace_.navigator().document();
    const bool predictionExists = document != nullptr && document->prediction();
    const auto addRow = [&](const ClassInfo& info, int labeledCount, int predictedCount) {
        if (labeledCount + predictedCount == 0) return;
        const QString name = QString::fromStdString(info.name);
        auto* row = new QTreeWidgetItem(this, {name, locale().toString(labeledCount),
                                               predictionExists ? locale().toString(predictedCount) : QString()});
        row->setIcon(0, makeSwatchIcon(toQColor(info.color)));
        row->setToolTip(0, escapeToolTip(name));
        for (const int column : {1, 2}) row->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    };
    const ProjectSettings& settings = workspace_.session().settings();
    ClassLookupTable<int> mappedCounts{};
    for (const auto& [info, count] : predictedCounts_)
        mappedCounts[settings.mapModelClass(info.name).value_or(unpaintedId)] += count;
    for (const ClassInfo& info : settings.classes) {
        if (settings.isObjectClass(info.id)) addRow(info, labeledCounts_[info.id], mappedCounts[info.id]);
    }
    for (const auto& [info, count] : predictedCounts_) {
        if (!settings.mapModelClass(info.name)) addRow(info, 0, count);
    }
    constexpr int maxVisibleRows = 4;
    const int rowHeight = std::max(sizeHintForRow(0), fontMetrics().height());
    setFixedHeight(header()->sizeHint().height() + std::clamp(topLevelItemCount(), 1, maxVisibleRows) * rowHeight +
                   2 * frameWidth() + 2);
}

}  // namespace dn::ui
