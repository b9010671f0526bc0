#include <set>

#include "core/image/objects.h"
#include "core/inference/tiled_inference.h"
#include "tests/support/fake_model.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;

namespace {

/// Proposes the mask of each connected part of an object that its window shows, as deconvnet-fine does.
class VisiblePartProposer : public BoxProposer {
public:
    VisiblePartProposer(const ObjectMap& objects, const Box& window) : window_(window) {
        labels_.classes = LabelMap(window.size());
        std::ranges::copy(objects.cropped(window).pixels(), labels_.classes.data());
        labels_.objects = labelConnectedComponents(labels_.classes, 0);
    }

    std::vector<Proposal> proposeBoxes(int /*maxCount*/) const override {
        std::vector<Proposal> proposals;
        for (const ObjectInfo& part : listObjects(labels_)) {
            Mask mask(part.box.size());
            std::ranges::transform(labels_.objects.cropped(part.box).pixels(), mask.data(),
                                   [&part](ObjectId id) { return id == part.id; });
            proposals.push_back({part.box.translated(window_.x0, window_.y0), 0.9F, std::move(mask)});
        }
        return proposals;
    }

private:
    Box window_;
    Labels labels_;
};

class InstanceMaskModel : public FakeModel {
public:
    explicit InstanceMaskModel(ObjectMap objects) : objects_(std::move(objects)) {
        mutableInfo().predictsInstanceMasks = true;
        mutableInfo().scale = {.zoom = 1};
    }

    std::shared_ptr<const Encoding> encode(std::shared_ptr<const Image> image, const Box& window,
                                           const Task& task) const override {
        Encoding encoding = *FakeModel::encode(std::move(image), window, task);
        encoding.boxProposer = std::make_shared<VisiblePartProposer>(objects_, window);
        return std::make_shared<const Encoding>(encoding);
    }

private:
    ObjectMap objects_;
};

}  // namespace

/// The image has 3 × 2 tiles, which overlap around x = 340, x = 660 and y = 350.
class ObjectStitcherTest : public QObject {
    Q_OBJECT

    using Shapes = std::vector<std::vector<Box>>;  ///< Each object is a union of rectangles.
    static constexpr Size imageSize{1000, 700};
    static inline const SegmentOptions options{.branch = Branch::image, .crf = false};

    static ObjectMap drawObjects(const Shapes& shapes) {
        ObjectMap objects(imageSize);
        for (ObjectId id = 1; const std::vector<Box>& shape : shapes) {
            for (const Box& box : shape) objects.paste(ObjectMap(box.size(), id), {box.x0, box.y0});
            ++id;
        }
        return objects;
    }

    static std::multiset<std::array<int, 4>> toCorners(const std::vector<ObjectInfo>& objects) {
        std::multiset<std::array<int, 4>> corners;
        for (const ObjectInfo& object : objects)
            corners.insert({object.box.x0, object.box.y0, object.box.x1, object.box.y1});
        return corners;
    }

    /// Checks that the objects and proposals of `model` are exactly those of `expected`, which are all red.
    static void compareObjects(const Model& model, const ObjectMap& expected) {
        const auto image = std::make_shared<Image>(imageSize);
        std::ranges::transform(expected.pixels(), image->data(),
                               [](ObjectId id) { return id != 0 ? fakeRed : fakeBackground; });
        const Labels labels = segmentTiles({model, nullptr, options}, image, {.objects = true}, {}).labels;
        const std::vector<ObjectInfo> expectedObjects = listObjects({labels.classes, expected});
        QCOMPARE(listObjects(labels).size(), expectedObjects.size());
        QVERIFY(toCorners(listObjects(labels)) == toCorners(expectedObjects));

        std::vector<Proposal> proposals = proposeInTiles({model, nullptr, options}, image, {});
        std::erase_if(proposals, [](const Proposal& proposal) { return proposal.objectness == 0; });
        QCOMPARE(proposals.size(), expectedObjects.size());
        for (const ObjectInfo& object : expectedObjects) {
            // FakeModel locates its boxes on a coarser grid.
            QVERIFY(std::ranges::any_of(
                proposals, [&object](const Proposal& proposal) { return computeIou(proposal.box, object.box) > 0.9; }));
        }
    }

    static void compareMaskModelObjects(const Shapes& shapes) {
        compareObjects(InstanceMaskModel(drawObjects(shapes)), drawObjects(shapes));
    }

private slots:
    void joinsLargeObjectFromBoxDecoder() {
        FakeModel model;
        model.mutableInfo().scale = {.zoom = 1};
        compareObjects(model, drawObjects({{{100, 150, 900, 560}}, {{320, 40, 360, 80}}, {{500, 600, 680, 660}}}));
    }

    void joinsLargeObjectAndSeparatesSmallOnesThatTouchIt() {
        compareMaskModelObjects({{{100, 150, 900, 560}}, {{320, 120, 350, 150}}, {{70, 335, 100, 365}}});
    }

    void separatesTouchingSmallObjectsAcrossTileBorders() {
        Shapes shapes;
        for (int x = 250; x < 430; x += 30) {
            for (int y = 290; y < 410; y += 30) shapes.push_back({{x, y, x + 30, y + 30}});
        }
        compareMaskModelObjects(shapes);
    }

    void separatesTouchingLargeObjects() {
        compareMaskModelObjects(
            {{{50, 50, 950, 150}}, {{50, 150, 950, 250}}, {{50, 300, 340, 600}}, {{340, 300, 950, 600}}});
    }

    void joinsArmsThatMeetInAnotherTile() {
        compareMaskModelObjects({{{50, 50, 800, 90}, {50, 130, 800, 170}, {50, 210, 800, 250}, {760, 50, 800, 250}}});
    }

    void takesObjectFromTileThatContainsIt() {
        compareMaskModelObjects({{{320, 50, 450, 120}}, {{200, 50, 320, 120}}});
    }
};

DN_TEST(ObjectStitcherTest);
#include "object_stitcher_test.moc"
