#pragma once

#include <QCoreApplication>
#include <QTreeWidget>

#include "ui/document/workspace.h"

namespace dn::ui {

/// Table of the number of objects per class in the current image, for the user's labels and for the prediction.
class ObjectCountTable : public QTreeWidget {
    Q_DECLARE_TR_FUNCTIONS(ObjectCountTable)

public:
    explicit ObjectCountTable(Workspace& workspace);

private:
    void updateLabeledCounts();
    void countPredictedObjects();
    void updateRows();

    Workspace& workspace_;
    ClassLookupTable<int> labeledCounts_{};
    std::vector<std::pair<ClassInfo, int>> predictedCounts_;  ///< One entry per model class with predicted objects.
    JobRunner predictionJobs_;
};

}  // namespace dn::ui
