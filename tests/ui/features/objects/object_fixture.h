#pragma once

#include <QTableView>
#include <QtTest/QTest>

#include "tests/support/object_records.h"
#include "tests/ui/prompt_model_fixture.h"
#include "ui/document/label_edits.h"
#include "ui/features/objects/object_list_model.h"

namespace dn::test {

/// A window on stored objects, with the classes "red" and "green", and the Select Objects tool.
class ObjectFixture : public PromptModelFixture {
public:
    static constexpr Size imageSize{160, 120};

    void storeLayers(const std::string& name, const LabelLayers& layers,
                     ImageStatus status = ImageStatus::inProgress) const {
        ProjectSettings settings;
        for (const char* className : {"red", "green"}) settings.addClass(className);
        Project(imageDirectory()).writeSettings(settings);
        Project(imageDirectory()).writeAnnotation(name, {status, layers}, settings.classes);
    }

    void startWithLayers(const LabelLayers& layers) {
        storeLayers("1.png", layers);
        start();
        pressKey(Qt::Key_V);
    }

    void startWithObjects(const std::vector<ObjectRecord>& objects) {
        startWithLayers(makeLayersWithObjects(imageSize, objects));
    }

    ObjectPtr findObject(RecordId id) const { return document().objects().findById(id); }

    QList<RecordId> listSelectedIds() const {
        QList<RecordId> ids;
        for (const ObjectPtr& object : workspace().selection().objects()) ids << object->id;
        return ids;
    }

    QTableView& table() const { return *window().findChild<QTableView*>("objectList"); }
    ui::ObjectListModel& listModel() const { return *window().findChild<ui::ObjectListModel*>(); }

    QString formatColumn(int column) const {
        QStringList cells;
        for (int row = 0; row < listModel().rowCount(); ++row)
            cells << listModel().index(row, column).data().toString();
        return cells.join('|');
    }

    void clickCell(int row, int column, Qt::KeyboardModifiers modifiers = {}) const {
        QTest::mouseClick(table().viewport(), Qt::LeftButton, modifiers,
                          table().visualRect(listModel().index(row, column)).center());
    }

    /// Queues an edit that holds back all later ones, and returns the function that releases it.
    std::function<void()> blockEditQueue() const {
        const auto isReady = std::make_shared<bool>(false);
        ui::submitEdit(workspace(), {.apply = [](ui::Document&, const ProjectSettings&) { return QString(); },
                                     .isReady = [isReady](ui::Document&, const ProjectSettings&) { return *isReady; }});
        return [isReady, &blockedDocument = document()] {
            *isReady = true;
            blockedDocument.applyQueuedEdits();
        };
    }
};

}  // namespace dn::test
