#include "core/nn/similarity/load_similarity_model.h"
#include "core/platform/hub/download.h"
#include "tests/e2e/similarity/scene.h"
#include "tests/support/capture_error.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;

/// Tests the real encoder and classifiers on synthetic scenes.
class SimilarityModelTest : public QObject {
    Q_OBJECT

    std::shared_ptr<const SimilarityModel> model_;

    static std::vector<ClassMask> labelFirst(std::span<const CroppedMask> masks, int count, ClassId classId = 1) {
        std::vector<ClassMask> labels;
        for (const CroppedMask& mask : masks.first(count)) labels.push_back({classId, mask});
        return labels;
    }

    ExampleImage makeExamples(const Scene& scene, std::vector<ClassMask> labels) const {
        const FeatureScale scale = model_->selectObjectScale(labels, std::nullopt);
        return {model_->computeFeatures(scene.render(), scale, {}), std::move(labels)};
    }

    std::shared_ptr<const ObjectFinder> fitFinder(const ExampleImage& examples,
                                                  const ObjectFinder* previous = nullptr) const {
        return model_->fitObjectFinder({&examples, 1}, previous, {});
    }

    static std::vector<SimilarObject> listProposals(const ObjectFinder& finder, const ExampleImage& image) {
        std::vector<SimilarObject> objects = finder.findObjects(image, {});
        std::erase_if(objects, [](const SimilarObject& object) { return object.score < defaultSimilarityThreshold; });
        return objects;
    }

    static std::ptrdiff_t countFound(std::span<const SimilarObject> objects, std::span<const CroppedMask> expected,
                                     ClassId classId = 1, double minIou = 0.8) {
        return std::ranges::count_if(expected, [&](const CroppedMask& mask) {
            return std::ranges::any_of(objects, [&](const SimilarObject& object) {
                return object.classId == classId && computeIou(object.mask, mask) >= minIou;
            });
        });
    }

private slots:
    void initTestCase() { model_ = createSimilarityModel({.device = "cpu"}, nullptr, {}); }

    void findsUnlabeledObjectsOfTheSameKind() {
        Scene scene({320, 180});
        std::vector<CroppedMask> red = scene.addRow({30, 30}, 6, fakeRed);
        scene.addRow({30, 85}, 6, fakeBlue);
        red.push_back(scene.addEllipse({100, 140}, {10, 10}, fakeRed));
        red.push_back(scene.addEllipse({119, 143}, {10, 10}, fakeRed));  // Touches the previous one.
        const ExampleImage examples = makeExamples(scene, labelFirst(red, 3));
        const auto finder = fitFinder(examples);
        const std::vector<SimilarObject> objects = listProposals(*finder, examples);
        QCOMPARE(objects.size(), 5);
        QCOMPARE(countFound(objects, std::span(red).subspan(3)), 5);
        QVERIFY(std::ranges::is_sorted(objects, std::greater(), &SimilarObject::score));
        QCOMPARE(listProposals(*fitFinder(examples), examples).front().score, objects.front().score);

        Scene other({200, 100});
        const auto searchOther = [&] {
            return listProposals(*finder, {model_->computeFeatures(other.render(), examples.features->scale(), {})});
        };
        QVERIFY(searchOther().empty());
        const std::vector<CroppedMask> otherRed = other.addRow({40, 50}, 3, fakeRed);
        const std::vector<SimilarObject> otherObjects = searchOther();
        QCOMPARE(otherObjects.size(), 3);
        QCOMPARE(countFound(otherObjects, otherRed), 3);
    }

    void refinesOutlinesWithSam() {
        const std::filesystem::path weightFile = getHubFilePath(getPretrainedFile(defaultPromptModelName));
        DN_NEEDS(weightFile);
        const auto model = loadSimilarityModel({.device = "cpu"}, {});
        Scene scene({420, 180});
        std::vector<CroppedMask> red = scene.addRow({30, 30}, 8, fakeRed);
        red.push_back(scene.addEllipse({100, 120}, {10, 10}, fakeRed));
        red.push_back(scene.addEllipse({119, 123}, {10, 10}, fakeRed));
        red.push_back(scene.addEllipse({408, 168}, {10, 10}, fakeRed));
        const ExampleImage examples{model->computeFeatures(scene.render(), {}, {}), labelFirst(red, 3)};
        const auto finder = model->fitObjectFinder({&examples, 1}, nullptr, {});
        const std::vector<SimilarObject> objects = listProposals(*finder, examples);
        QCOMPARE(objects.size(), 8);
        QCOMPARE(countFound(objects, red), 8);
        // The second search reads SAM's masks from the cache.
        QVERIFY(listProposals(*finder, examples).front().mask.mask == objects.front().mask.mask);
        const ExampleImage withoutSam{model_->computeFeatures(scene.render(), {}, {}), examples.labels};
        QCOMPARE_NE(listProposals(*fitFinder(withoutSam), withoutSam).front().score, objects.front().score);
    }

    void assignsTheClassOfTheNearestExample() {
        Scene scene({270, 120});
        const std::vector<CroppedMask> red = scene.addRow({30, 30}, 5, fakeRed);
        const std::vector<CroppedMask> green = scene.addRow({30, 85}, 5, fakeGreen);
        ExampleImage examples = makeExamples(scene, labelFirst(red, 3, 4));
        examples.labels.push_back({9, green.front()});
        const std::vector<SimilarObject> objects = listProposals(*fitFinder(examples), examples);
        QCOMPARE(countFound(objects, red, 4), 2);
        QCOMPARE(countFound(objects, green, 9), 4);
    }

    void generalizesARejection() {
        Scene scene({320, 120});
        const std::vector<CroppedMask> targets = scene.addRow({30, 30}, 6, fakeRed);
        const std::vector<CroppedMask> distractors = scene.addRow({30, 85}, 6, {220, 60, 30});
        ExampleImage examples = makeExamples(scene, labelFirst(targets, 3));
        QCOMPARE(countFound(listProposals(*fitFinder(examples), examples), distractors), 6);
        examples.rejected = {distractors[0], distractors[1]};
        const std::vector<SimilarObject> objects = listProposals(*fitFinder(examples), examples);
        QCOMPARE(objects.size(), 3);
        QCOMPARE(countFound(objects, targets), 3);
    }

    void continuesFromAnApprovedImage() {
        Scene scene({620, 170});
        std::vector<CroppedMask> red;
        for (const int y : {30, 85, 140}) red.append_range(scene.addRow({30, y}, 12, fakeRed));
        ExampleImage examples = makeExamples(scene, labelFirst(red, 36));
        examples.isComplete = true;
        const auto finder = fitFinder(examples, fitFinder(examples).get());
        QVERIFY(listProposals(*finder, examples).empty());
        QCOMPARE(countFound(listProposals(*finder, {examples.features}), red), 36);
    }

    void outlinesObjectsAtImageResolution_data() {
        QTest::addColumn<int>("radius");
        QTest::addColumn<double>("minIou");
        QTest::newRow("small") << 4 << 0.75;
        QTest::newRow("large") << 80 << 0.93;
    }

    void outlinesObjectsAtImageResolution() {
        QFETCH(int, radius);
        QFETCH(double, minIou);
        Scene scene({21 * radius, 6 * radius});
        const std::vector<CroppedMask> red = scene.addRow({3 * radius, 3 * radius}, 4, fakeRed, radius);
        const ExampleImage examples = makeExamples(scene, labelFirst(red, 2));
        QCOMPARE(examples.features->scale().zoom > 1, radius < 10);
        const std::vector<SimilarObject> objects = listProposals(*fitFinder(examples), examples);
        QCOMPARE(objects.size(), 2);
        QCOMPARE(countFound(objects, red, 1, minIou), 2);
    }

    void findsEachObjectOnceAcrossTiles() {
        Scene scene({6000, 160});
        std::vector<CroppedMask> red = scene.addRow({30, 40}, 119, fakeRed, 10);
        red.append_range(scene.addRow({55, 110}, 118, fakeRed, 10));
        const std::vector<ClassMask> labels = labelFirst(red, 3);
        const ExampleImage examples{model_->computeFeatures(scene.render(), {}, {}), labels};
        std::int64_t tileCount = 0;
        const auto finder = fitFinder(examples);
        const auto objects = finder->findObjects(
            examples, {.onProgress = [&](const Message&, auto, std::int64_t total) { tileCount = total; }});
        QVERIFY(tileCount > 1);
        QCOMPARE(objects.size(), red.size() - 3);
        QCOMPARE(countFound(objects, red), std::ssize(red) - 3);
    }

    void keepsTheScaleWhileItIsSuitable() {
        const auto makeSquare = [](int side) {
            return std::vector<ClassMask>{{1, {Box::fromSize({side, side}), Mask({side, side}, 1)}}};
        };
        const FeatureScale scale = model_->selectObjectScale(makeSquare(22), std::nullopt);
        QVERIFY(model_->selectObjectScale(makeSquare(35), scale) == scale);
        QVERIFY(model_->selectObjectScale(makeSquare(90), scale).zoom < scale.zoom);
    }

    void handlesDegenerateImages() {
        for (const Size size : {Size{1, 1}, Size{40, 1}, Size{30, 30}}) {
            for (const Size labelSize : {Size{1, 1}, size}) {
                const std::vector<ClassMask> labels{{1, {Box::fromSize(labelSize), Mask(labelSize, 1)}}};
                const ExampleImage examples{
                    model_->computeFeatures(std::make_shared<Image>(size),
                                            model_->selectObjectScale(labels, std::nullopt), {}),
                    labels};
                for (const SimilarObject& object : fitFinder(examples)->findObjects(examples, {})) {
                    QVERIFY(object.score >= 0 && object.score <= 1);
                    QCOMPARE(computeIou(object.mask, labels.front().mask), 0);
                }
            }
        }
    }

    void classifiesPixelsFromScribbles() {
        Scene scene({1200, 900});
        const CroppedMask red = scene.addEllipse({300, 300}, {200, 150}, fakeRed);
        scene.addEllipse({900, 650}, {150, 150}, fakeRed);
        scene.addEllipse({900, 200}, {150, 120}, fakeBlue);
        const auto makeStroke = [](ClassId classId, Box box) { return ClassMask{classId, {box, Mask(box.size(), 1)}}; };
        const ExampleImage scribbles{model_->computeFeatures(scene.render(), {0.25}, {}),
                                     {makeStroke(0, {20, 520, 700, 521}), makeStroke(3, {120, 300, 480, 304}),
                                      makeStroke(7, {770, 200, 1030, 204})}};
        const LabelMap labels =
            model_->fitPixelClassifier({&scribbles, 1}, {})->classifyPixels(*scribbles.features, {});
        QVERIFY(labels.size() == (Size{1200, 900}));
        QCOMPARE(labels.at(900, 650), 3);
        QCOMPARE(labels.at(900, 140), 7);
        QCOMPARE(labels.at(200, 800), 0);
        CroppedMask predicted{red.box.expanded(50), labels.cropped(red.box.expanded(50))};
        QCOMPARE_GT(computeIou(predicted, red), 0.9);
        QVERIFY(model_->selectScribbleScale({6000, 4000}).zoom < model_->selectScribbleScale({600, 400}).zoom);
    }

    void rejectsInvalidInput() {
        Scene scene({60, 60});
        const CroppedMask red = scene.addEllipse({30, 30}, {10, 10}, fakeRed);
        const ExampleImage examples = makeExamples(scene, {{1, red}});
        QVERIFY(captureError([&] { model_->fitPixelClassifier({&examples, 1}, {}); }).contains("two classes"));
        QVERIFY(captureError([&] { fitFinder({examples.features}); }).contains("at least one"));
        const ExampleImage otherScale{model_->computeFeatures(scene.render(), {0.5}, {})};
        QVERIFY(captureError([&] { fitFinder(examples)->findObjects(otherScale, {}); }).contains("zoom"));
        std::stop_source stopSource;
        stopSource.request_stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled, model_->fitObjectFinder({&examples, 1}, nullptr, {stopSource.get_token()}));
    }
};

DN_TEST(SimilarityModelTest);

#include "similarity_model_test.moc"
