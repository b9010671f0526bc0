#include <QDockWidget>
#include <QScrollArea>

#include "core/project/editing/paint.h"
#include "core/project/editing/vertices.h"
#include "tests/stress/window/monkey_tester.h"
#include "ui/common/widgets/widget_utils.h"

namespace dn::test {

/// Uniformly random input would rarely hit a vertex, or run a command while objects are selected.
void MonkeyTester::editRandomObject() {
    input_.releaseButtons();
    const ui::Document* document = window_.workspace().navigator().document();
    if (pickPopupOrDialog() != nullptr || document == nullptr) return;
    std::vector<ObjectPtr> objects = document->objects().list();
    if (objects.empty()) return runRandomCommand({"object.paste"});
    std::ranges::shuffle(objects, rng_);
    // Most edits need an editable object, and boxes are few.
    const auto writable = getWritableClasses(window_.workspace().session().settings(), OverwritePolicy::everything);
    const auto kind = pickRandom<GeometryKind>({GeometryKind::box, GeometryKind::polygon, GeometryKind::polygon});
    if (drawWithProbability(80)) {
        std::ranges::stable_sort(objects, {}, [&](const ObjectPtr& object) {
            return std::pair(!isWritable(*object, writable), object->geometry.kind != kind);
        });
    }
    objects.resize(std::min<std::size_t>(objects.size(), drawWithProbability(80) ? 1 : 3));
    recordAction("object edits");
    window_.workspace().selection().select(objects);
    window_.canvas().fitToView();
    performObjectEdit(*objects.front());
}

void MonkeyTester::performObjectEdit(const ObjectRecord& object) {
    static const QStringList commands{"object.copy",  "object.paste",         "object.toPolygon", "object.front",
                                      "object.lower", "object.cut",           "object.raise",     "object.back",
                                      "object.merge", "object.hide",          "object.showAll",   "object.lock",
                                      "edit.overlap", "boxes.convertSelected"};
    const int count = objectEditCount_++;
    if (count % 2 == 0) return runRandomCommand({commands[count / 2 % commands.size()]});
    if (count % 6 == 1) return dragVertexHandle(object);
    if (count % 6 == 3) return dragOnCanvas(fixture_.mapToCanvas(object.computeBounds().center()));
    ui::showAndRaiseDock(window_.findChild<QDockWidget*>("panel.objects"));
    QCoreApplication::processEvents();  // The attribute editor follows the selection from a timer.
    operateRandomControl(*window_.findChild<QScrollArea*>("attributeEditor"));
}

void MonkeyTester::dragVertexHandle(const ObjectRecord& object) {
    const std::vector<VertexHandle> handles = listVertexHandles(object.geometry);
    if (handles.empty()) return runRandomCommand({"object.toPolygon"});
    const QPoint position =
        window_.canvas().viewport().mapToWidget(handles[randomIndex(std::ssize(handles))].position).toPoint();
    if (drawWithProbability(30)) return input_.click(window_.canvas(), position, Qt::RightButton);
    dragOnCanvas(position);
}

void MonkeyTester::dragOnCanvas(QPoint start) {
    input_.moveMouse(window_.canvas(), start);
    input_.pressButton(Qt::LeftButton);
    input_.moveMouse(window_.canvas(), start + QPoint(randomIndex(120) - 60, randomIndex(120) - 60));
    if (drawWithProbability(85)) input_.releaseButtons();
}

}  // namespace dn::test
