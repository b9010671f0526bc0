#include "core/review/examples.h"

#include "core/image/cropped_mask.h"
#include "core/io/image_file.h"
#include "core/platform/files.h"
#include "core/project/labels/fill.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

using namespace dn;

class ExamplesTest : public QObject {
    Q_OBJECT

    static constexpr Size imageSize{40, 30};
    const ProjectSettings settings_{.classes = makeClassTable({"background", "cell", "rare"})};

    /// One 10 × 10 object of `classId`, and two 4 × 4 patches of painted background.
    static Annotation makeAnnotation(ImageStatus status, ClassId classId = 1) {
        Labels labels{LabelMap(imageSize, unpaintedId), ObjectMap(imageSize)};
        labels.classes.paste(LabelMap({10, 10}, classId), {0, 0});
        labels.objects.paste(ObjectMap({10, 10}, 1), {0, 0});
        for (const int x : {20, 30}) labels.classes.paste(LabelMap({4, 4}, 0), {x, 20});
        return {status, makeLabelLayers(labels)};
    }

private slots:
    void readsPaintedBackgroundAsRejectedObjects() {
        const ExampleImage image =
            extractExamples("a", makeAnnotation(ImageStatus::inProgress), settings_, ExampleKind::objects).image;
        QCOMPARE(image.labels.size(), 1U);
        QCOMPARE(countPixels(image.labels[0].mask), 100);
        QCOMPARE(image.rejected.size(), 2U);
        QCOMPARE(image.rejected[1].box, (Box{30, 20, 34, 24}));
        QVERIFY(!image.isComplete);
    }

    void readsApprovedPixelsAsBackground() {
        Annotation annotation = makeAnnotation(ImageStatus::approved);
        QVERIFY(extractExamples("a", annotation, settings_, ExampleKind::objects).image.isComplete);
        QCOMPARE(countPixels(extractExamples("a", annotation, settings_, ExampleKind::scribbles).image.labels[0].mask),
                 imageSize.area() - 100);

        annotation.status = ImageStatus::inProgress;
        annotation.approvedBoxes = {{0, 0, 15, 10}};
        const ExampleImage image = extractExamples("a", annotation, settings_, ExampleKind::objects).image;
        QCOMPARE(image.rejected.at(0).box, (Box{10, 0, 15, 10}));
    }

    void scribbleMasksDoNotSpanLargeImage() {
        Annotation annotation{ImageStatus::inProgress, makeUnpaintedLayers({5000, 4000})};
        for (const Box& box : {Box{0, 0, 2000, 2}, Box{4990, 3990, 5000, 4000}})
            annotation.layers.regions.fill(boxToRegion(box), 1);
        std::int64_t maskArea = 0;
        for (const ClassMask& label : extractExamples("a", annotation, settings_, ExampleKind::scribbles).image.labels)
            maskArea += label.mask.box.area();
        QCOMPARE(maskArea, 4100);
    }

    void neverReadsBoxWithoutMaskAsBackground() {
        Annotation annotation = makeAnnotation(ImageStatus::approved);
        annotation.layers.objects.insert(std::make_shared<const ObjectRecord>(
            ObjectAllocator(annotation.layers.objects)
                .allocate({.classId = 1, .geometry = makeBoxGeometry({20, 0}, {30, 10})})));
        const ExampleImage image = extractExamples("a", annotation, settings_, ExampleKind::objects).image;
        QVERIFY(!image.isComplete);
        QCOMPARE(image.labels.size(), 1U);
        QVERIFY(!containsPixel(image.rejected.at(0), {25, 5}) && containsPixel(image.rejected.at(0), {35, 5}));
    }

    void findsRareClassAndSkipsCorruptLabels() {
        const test::TemporaryDirectory directory;
        const Project project(directory.path());
        project.writeSettings(settings_);
        std::vector<std::string> names;
        for (std::uint8_t index = 0; index < 12; ++index) {
            names.push_back(std::to_string(index) + ".png");
            writeImage(project.imageFile(names.back()), Image(imageSize, {index, 0, 0}));
            project.writeAnnotation(names.back(), makeAnnotation(ImageStatus::approved, index == 0 ? 2 : 1),
                                    settings_.classes);
        }
        writeAtomically(project.storedLabelFiles("5.png").directory() / "status.json", "{");
        ExampleList examples;
        std::string notice;
        appendStoredExamples(examples, project, names, settings_, ExampleKind::objects,
                             {.onNotice = [&](const Message& message) { notice = message.text(); }});
        QCOMPARE(examples.size(), 5U);
        QVERIFY(std::ranges::any_of(examples, [](const auto& image) { return image->classIds.contains(2); }));
        QVERIFY2(notice.contains("5.png"), notice.c_str());
    }
};

DN_TEST(ExamplesTest);
#include "examples_test.moc"
