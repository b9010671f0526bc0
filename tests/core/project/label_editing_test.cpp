#include <ranges>

#include "core/project/editing/accept.h"
#include "core/project/editing/paint.h"
#include "core/project/labels/final_labels.h"
#include "core/project/labels/revision.h"
#include "tests/core/project/random_labels.h"
#include "tests/support/flat_labels.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;

class LabelEditingTest : public QObject {
    Q_OBJECT

    ProjectSettings settings_;
    LabelEditor editor_;

    /// Paints each object pixel by pixel, the hidden ones first.
    static Labels paintExpectedLabels(const LabelLayers& layers) {
        Labels labels = makeUnpaintedLabels(layers.size());
        layers.regions.forEachRun([&](Span span, ClassId id) { paintLabels(labels, {span}, {id}); });
        std::vector<ObjectPtr> objects = layers.objects.list();
        std::ranges::sort(objects, {}, [](const ObjectPtr& object) {
            return std::tuple(!object->isHidden, object->zOrder, object->id);
        });
        for (const ObjectPtr& object : objects) paintLabels(labels, object->region, {object->classId, object->index});
        return labels;
    }

    ObjectPtr addRectangle(const Box& box, ClassId id) {
        const ObjectRecord object = createPaintTarget(editor_, settings_, id);
        editor_.apply(makeReshapeChange(editor_, settings_, object, boxToRegion(box), Author::person));
        return editor_.objects().findById(object.id);
    }

    void paintRectangle(const Box& box, const ObjectRecord& target) {
        editor_.apply(makePaintChange(editor_, settings_, boxToRegion(box), target, OverwritePolicy::everything));
    }

    std::int64_t getArea(const ObjectPtr& object) const {
        return computeArea(editor_.objects().findById(object->id)->region);
    }

    void modifyObject(const ObjectPtr& object, const std::function<void(ObjectRecord&)>& modify) {
        ObjectRecord modified = *object;
        modify(modified);
        LabelChange change;
        change.replaceObject(object, modified);
        editor_.apply(change);
    }

private slots:
    void init() {
        settings_ = makeRandomLabelsSettings();
        editor_ = LabelEditor(makeUnpaintedLayers(randomLabelsSize));
    }

    void randomEditsUndoAndRedoExactly() {
        std::mt19937 rng(1);
        std::vector<LabelLayers> states{editor_.layers()};
        std::vector<LabelChange> changes;
        for (int step = 0; step < 400; ++step) {
            LabelChange& combined = changes.emplace_back();
            for (int part = 0; part <= step % 3; ++part) {
                const LabelChange change = makeRandomChange(editor_, rng);
                editor_.apply(change);
                combined.append(change);
            }
            QCOMPARE(editor_.labels(), paintExpectedLabels(editor_.layers()));
            states.push_back(editor_.layers());
        }
        QVERIFY(editor_.objects().size() > 20);
        QCOMPARE(LabelEditor(editor_.layers()).labels(), editor_.labels());
        for (std::size_t step = changes.size(); step-- > 0;) {
            editor_.apply(changes[step].inverted());
            QCOMPARE(editor_.layers(), states[step]);
            QCOMPARE(editor_.labels(), paintExpectedLabels(states[step]));
        }
        for (const LabelChange& change : changes) editor_.apply(change);
        QCOMPARE(editor_.layers(), states.back());
    }

    void paintingWithOverlapChangesOnlyItsTarget() {
        std::mt19937 rng(2);
        settings_.allowsOverlap = true;
        for (int trial = 0; trial < 100; ++trial) {
            const LabelEditor editor(makeRandomLayers(rng));
            const Region stroke = makeRandomStroke(rng);
            const ObjectRecord target = createPaintTarget(editor, settings_, 1);
            const LabelChange change = makePaintChange(editor, settings_, stroke, target, OverwritePolicy::everything);
            QVERIFY(change.runs().empty());
            QCOMPARE(change.objects().size(), stroke.empty() ? 0U : 1U);
            if (!stroke.empty()) QCOMPARE(change.objects().at(target.id).after->region, stroke);
        }
    }

    void paintingNeverChangesLockedOrHiddenObjects() {
        std::mt19937 rng(3);
        int changedCount = 0;
        for (int trial = 0; trial < 300; ++trial) {
            const LabelEditor editor(makeRandomLayers(rng));
            settings_.allowsOverlap = trial % 2 == 0;
            settings_.locked = {3};
            const ObjectRecord target = createPaintTarget(editor, settings_, trial % 3 == 0 ? 1 : unpaintedId);
            const LabelChange change =
                makePaintChange(editor, settings_, makeRandomStroke(rng), target, OverwritePolicy::everything);
            for (const auto& [before, after] : change.objects() | std::views::values) {
                if (!before) continue;
                QVERIFY(!before->isLocked && !before->isHidden && before->classId != 3);
                ++changedCount;
            }
        }
        QVERIFY(changedCount > 100);
    }

    void newObjectStopsAtOthersOrOverlapsThem() {
        const ObjectPtr small = addRectangle({10, 10, 20, 20}, 1);
        QCOMPARE(getArea(addRectangle({15, 10, 30, 20}, 2)), 100);
        QCOMPARE(addRectangle({11, 11, 14, 14}, 2), nullptr);

        settings_.allowsOverlap = true;
        const ObjectPtr large = addRectangle({0, 0, 40, 40}, 3);
        QCOMPARE(getArea(large), 1600);
        QCOMPARE(editor_.findObjectAt({12, 12}), small);
        const ObjectPtr tiny = addRectangle({11, 11, 14, 14}, 2);
        QCOMPARE(editor_.findObjectAt({12, 12}), tiny);

        paintRectangle({12, 12, 13, 13}, {.classId = unpaintedId});
        QCOMPARE(getArea(tiny), 8);
        QCOMPARE(editor_.findObjectAt({12, 12}), small);
    }

    void hidingUncoversObjectsBeneathButProtectsPixels() {
        settings_.allowsOverlap = true;
        const ObjectPtr lower = addRectangle({0, 0, 20, 20}, 1);
        const ObjectPtr upper = addRectangle({15, 15, 25, 25}, 2);
        settings_.hidden = {2};
        editor_.updateHiddenClasses(settings_);
        QCOMPARE(editor_.findObjectAt({16, 16}), lower);
        QCOMPARE(flattenLayers(editor_.layers()).objects.at(16, 16), upper->index);
        paintRectangle({0, 10, 30, 30}, {.classId = 0});
        QCOMPARE(getArea(lower), 200);
        QCOMPARE(getArea(upper), 100);
    }

    void editedObjectKeepsIdAndAttributesAndIdsAreNotReused() {
        const RecordId id = addRectangle({0, 0, 9, 9}, 1)->id;
        modifyObject(editor_.objects().findById(id), [](ObjectRecord& object) {
            object.attributes["age"] = 3.0;
            object.geometry = {GeometryKind::polygon, {{{0, 0}, {9, 0}, {9, 9}, {0, 9}}}};
            object.source = {"coco", "{}"};
            object.hasSourceGeometry = true;
        });
        paintRectangle({5, 5, 12, 12}, *editor_.objects().findById(id));
        const ObjectPtr edited = editor_.objects().findById(id);
        QCOMPARE(edited->attributes, (Attributes{{"age", 3.0}}));
        QCOMPARE(edited->geometry, Geometry{});
        QVERIFY(edited->source.format == "coco" && !edited->hasSourceGeometry);

        paintRectangle({0, 0, 30, 30}, {.classId = unpaintedId});
        QVERIFY(editor_.objects().empty());
        const ObjectPtr next = addRectangle({0, 0, 9, 9}, 1);
        QCOMPARE(next->index, edited->index);
        QCOMPARE(next->id, id + 1);
    }

    void acceptingExtendsMatchingObjectAndPreservesOthers() {
        const ObjectPtr matching = addRectangle({0, 0, 10, 10}, 1);
        const ObjectPtr other = addRectangle({30, 0, 35, 10}, 2);
        Labels predicted{LabelMap(randomLabelsSize), ObjectMap(randomLabelsSize)};
        paintLabels(predicted, boxToRegion({0, 0, 12, 10}), {1, 5});
        paintLabels(predicted, boxToRegion({30, 0, 50, 10}), {3, 6});
        editor_.apply(makeAcceptChange(editor_, predicted, settings_.computeIdRemap(), settings_,
                                       findUnpaintedIds(settings_), boxToRegion(predicted.classes.bounds())));
        QCOMPARE(editor_.objects().size(), 3U);
        QCOMPARE(getArea(matching), 120);
        QCOMPARE(editor_.objects().findById(other->id), other);
        QCOMPARE(getArea(editor_.findObjectAt({40, 5})), 150);
        QCOMPARE(editor_.findObjectAt({40, 5})->author, Author::model);
        QCOMPARE(getPixelLabel(editor_.labels(), {60, 40}), PixelLabel{0});
    }

    void boxWithoutMaskIsCountedAndNeverBackground() {
        addRectangle({0, 0, 12, 12}, 1);
        LabelChange change;
        change.addObject(ObjectAllocator(editor_.objects())
                             .allocate({.classId = 2, .geometry = makeBoxGeometry({10, 10}, {20.5, 20})}));
        editor_.apply(change);
        const LabelMap classes = finalizeLabels({ImageStatus::approved, editor_.layers()}, settings_).classes;
        QCOMPARE(classes.at(11, 11), 1);
        QCOMPARE(std::ranges::count(classes.pixels(), ignoreId), 11 * 10 - 4);
        QCOMPARE(classes.at(21, 15), 0);
        QCOMPARE(listCountedObjects(editor_.layers(), 0).size(), 2U);
    }
};

DN_TEST(LabelEditingTest);
#include "label_editing_test.moc"
