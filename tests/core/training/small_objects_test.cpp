#include <cmath>
#include <format>
#include <random>

#include "core/image/objects.h"
#include "core/inference/tiled_inference.h"
#include "core/io/image_file.h"
#include "core/nn/load_model.h"
#include "core/platform/files.h"
#include "core/training/data/core_targets.h"
#include "core/training/data/label_statistics.h"
#include "core/training/train.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;

class SmallObjectsTest : public QObject {
    Q_OBJECT

    /// Returns pairs of slightly overlapping discs, each brightest at its center.
    static std::pair<Image, Labels> makeTouchingDiscs(Size size, int radius, unsigned seed) {
        std::mt19937 rng(seed);
        Image image(size, {10, 10, 10});
        Labels labels{LabelMap(size), ObjectMap(size)};
        int objectCount = 0;
        const auto drawDisc = [&](double centerX, double centerY) {
            const ObjectId id = allocateObjectId(objectCount);
            const Box box =
                Box{0, 0, 1, 1}.translated(static_cast<int>(centerX), static_cast<int>(centerY)).expanded(radius);
            for (int y = box.y0; y < box.y1; ++y) {
                for (int x = box.x0; x < box.x1; ++x) {
                    const double distance = std::hypot(x - centerX, y - centerY) / radius;
                    const auto gray = static_cast<std::uint8_t>(200 - 110 * std::min(1.0, distance * distance));
                    if (distance > 1 || gray < image.at(x, y).r) continue;
                    image.at(x, y) = {gray, gray, gray};
                    labels.classes.at(x, y) = 1;
                    labels.objects.at(x, y) = id;
                }
            }
        };
        for (int y = 5 * radius / 2; y + 2 * radius < size.height; y += 5 * radius) {
            for (int x = 5 * radius / 2; x + 2 * radius < size.width; x += 5 * radius) {
                const double angle = static_cast<double>(rng() % 628) / 100;
                for (const double offsetFactor : {-0.9, 0.9})
                    drawDisc(x + offsetFactor * radius * std::cos(angle), y + offsetFactor * radius * std::sin(angle));
            }
        }
        return {image, labels};
    }

    static LabelStatistics computeStatistics(const Labels& labels) {
        const std::array samples{Sample{.readLabels = [&labels] { return labels; }}};
        return computeLabelStatistics(samples, makeClassTable({"background", "thing", "other", "third"}), {});
    }

private Q_SLOTS:
    void derivesWorkingScaleFromLabels() {
        Labels scene{LabelMap({2000, 1500}), {}};
        scene.classes.paste(LabelMap({900, 700}, 1), {200, 300});
        QCOMPARE(computeStatistics(scene).scale.zoom, 0);
        QVERIFY(!computeStatistics(scene).hasSmallObjects);

        Labels crack{LabelMap({2000, 1500}), {}};
        crack.classes.paste(LabelMap({1800, 3}, 1), {100, 700});
        QCOMPARE(computeStatistics(crack).scale.zoom, 1);
        QVERIFY(computeStatistics(crack).hasSmallObjects && !computeStatistics(crack).hasInstances);

        // A small spot beside two larger classes.
        Labels mixed{LabelMap({640, 480}), {}};
        mixed.classes.paste(LabelMap({200, 100}, 1), {20, 30});
        mixed.classes.paste(LabelMap({120, 150}, 3), {320, 230});
        mixed.classes.paste(LabelMap({16, 16}, 2), {50, 400});
        QVERIFY(computeStatistics(mixed).hasSmallObjects && computeStatistics(mixed).scale.zoom == 1);

        Labels scribbles{LabelMap({2000, 1500}, ignoreId), {}};
        scribbles.classes.paste(LabelMap({900, 8}, 1), {200, 300});
        scribbles.classes.paste(LabelMap({900, 8}, 0), {200, 900});
        QCOMPARE(computeStatistics(scribbles).scale.zoom, 0);

        const LabelStatistics largeDiscStatistics = computeStatistics(makeTouchingDiscs({2000, 1500}, 48, 1).second);
        QVERIFY(largeDiscStatistics.hasSmallObjects && largeDiscStatistics.hasInstances);
        QVERIFY(largeDiscStatistics.scale.zoom > 0.2 && largeDiscStatistics.scale.zoom < 0.4);
        QVERIFY(computeStatistics(makeTouchingDiscs({300, 300}, 5, 1).second).scale.zoom > 1.5);
    }

    void coresOfTouchingObjectsAreDisjoint() {
        const Labels labels = makeTouchingDiscs({200, 200}, 10, 1).second;
        LabelMap cores = computeCoreTargets(labels, 1);
        QVERIFY(std::ranges::count(cores.pixels(), contactValue) > 0);
        std::ranges::replace(cores.pixels(), contactValue, 0);
        QCOMPARE(listObjects({labels.classes, labelConnectedComponents(labels.classes, 0)}).size(), 16);
        QCOMPARE(listObjects({cores, labelConnectedComponents(cores, 0)}).size(), 32);
    }

    void ignoresEmptyImageForScaleAndValidation() {
        // The held-out image is selected by name, so test both assignments.
        for (const auto& [foregroundName, emptyName] : {std::pair{"a.png", "b.png"}, std::pair{"b.png", "a.png"}}) {
            const TemporaryDirectory temporaryDirectory;
            const ClassTable classes = makeClassTable({"background", "disc"});
            const auto [image, labels] = makeTouchingDiscs({224, 224}, 11, 1);
            writeAtomically(temporaryDirectory / "data/classes.txt", "background\ndisc\n");
            writeImage(temporaryDirectory / "data/images" / foregroundName, image);
            writeLabelMap(temporaryDirectory / "data/masks" / foregroundName, labels.classes, classes);
            writeObjectMap(temporaryDirectory / "data/objects" / foregroundName, labels.objects);
            writeImage(temporaryDirectory / "data/images" / emptyName, Image(image.size()));
            writeLabelMap(temporaryDirectory / "data/masks" / emptyName, LabelMap(image.size()), classes);
            const RunStatus status = train({.dataset = temporaryDirectory / "data",
                                            .runDirectory = temporaryDirectory / "run",
                                            .steps = 1,
                                            .batchSize = 1},
                                           {});
            QVERIFY(std::ranges::contains(status.validationImages, foregroundName) &&
                    status.score.value().isFromRegions);
            QVERIFY(loadModel({(temporaryDirectory / "run/best.safetensors").string()}, {})->info().scale.zoom > 0);
        }
    }

    void defaultRecipeLearnsToCountTouchingObjects() {
        const TemporaryDirectory temporaryDirectory;
        writeAtomically(temporaryDirectory / "data/classes.txt", "background\ndisc\n");
        for (unsigned seed = 0; seed < 3; ++seed) {
            const auto [image, labels] = makeTouchingDiscs({224, 224}, 11, seed);
            const std::string name = std::format("{}.png", seed);
            writeImage(temporaryDirectory / "data/images" / name, image);
            writeLabelMap(temporaryDirectory / "data/masks" / name, labels.classes,
                          makeClassTable({"background", "disc"}));
            writeObjectMap(temporaryDirectory / "data/objects" / name, labels.objects);
        }
        train({.dataset = temporaryDirectory / "data",
               .runDirectory = temporaryDirectory / "run",
               .device = "cpu",
               .steps = 40,
               .batchSize = 1},
              {});
        const auto model = loadModel({(temporaryDirectory / "run/best.safetensors").string()}, {});
        QCOMPARE(model->info().architecture, "deconvnet-fine");
        QCOMPARE(model->info().scale.zoom, 1);

        auto [image, groundTruth] = makeTouchingDiscs({1870, 224}, 11, 9);
        QVERIFY(Tiling(image.size(), model->info().scale).count() > 1);
        const Labels predicted =
            segmentTiles({*model}, std::make_shared<const Image>(std::move(image)), {.objects = true}, {}).labels;
        const auto expectedCount = std::ssize(listObjects(groundTruth));
        const auto actualCount = std::ssize(listObjects(predicted));
        QVERIFY2(std::abs(actualCount - expectedCount) < expectedCount / 20,
                 std::format("{} of {}", actualCount, expectedCount).c_str());
    }
};

DN_TEST(SmallObjectsTest);
#include "small_objects_test.moc"
