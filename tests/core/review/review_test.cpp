#include <sys/stat.h>

#include <QCoreApplication>

#include "core/image/objects.h"
#include "core/io/image_file.h"
#include "core/platform/files.h"
#include "core/review/predict_project.h"
#include "core/review/review_queue.h"
#include "core/review/sample_project.h"
#include "core/review/trained_model.h"
#include "tests/support/fake_model.h"
#include "tests/support/flat_labels.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

using namespace dn;

namespace {

/// Encodes `sceneSubstitute` instead of the fake scene, and `defaultSubstitute`, if set, instead of any other input,
/// such as the flipped scene.
class InputSubstitutingModel : public test::FakeModel {
public:
    InputSubstitutingModel(Image sceneSubstitute, std::optional<Image> defaultSubstitute)
        : sceneSubstitute_(std::move(sceneSubstitute)), defaultSubstitute_(std::move(defaultSubstitute)) {}

    std::shared_ptr<const Encoding> encode(std::shared_ptr<const Image> image, const Box& window,
                                           const Task& task) const override {
        const Image& input = *image == test::makeFakeScene() ? sceneSubstitute_ : defaultSubstitute_.value_or(*image);
        return FakeModel::encode(std::make_shared<const Image>(input), window, task);
    }

private:
    Image sceneSubstitute_;
    std::optional<Image> defaultSubstitute_;
};

}  // namespace

class ReviewTest : public QObject {
    Q_OBJECT

    std::unique_ptr<test::TemporaryDirectory> temporaryDirectory_;
    std::optional<PredictionJob> job_;
    test::FakeModel model_;

    /// Adds the fake scene to the project; it is approved if `labels` is not empty.
    void addImage(const std::string& name, const LabelMap& labels = {}) {
        writeImage(job_->project.imageFile(name), test::makeFakeScene());
        job_->imageNames.push_back(name);
        if (!labels.empty())
            job_->project.writeAnnotation(name, {ImageStatus::approved, makeLabelLayers({labels})},
                                          job_->settings.classes);
    }

    std::optional<ReviewItem> getReviewItem(const std::string& name) const {
        return ReviewItem::fromRecord(name, job_->project.readRecord(name));
    }

private slots:
    void init() {
        temporaryDirectory_ = std::make_unique<test::TemporaryDirectory>();
        job_ = PredictionJob{Project(temporaryDirectory_->path()), {.classes = model_.info().classes}};
        job_->project.writeSettings(job_->settings);
    }

    void flagsMissingObjectButNotBoundaryOffset() {
        const LabelMap correctLabels = test::computeFakeLabels(test::makeFakeScene());
        LabelMap missingObjectLabels = correctLabels;
        missingObjectLabels.paste(LabelMap(test::fakeBlueBox.size(), unpaintedId),
                                  {test::fakeBlueBox.x0, test::fakeBlueBox.y0});
        LabelMap ignoredObjectLabels = missingObjectLabels;
        std::ranges::replace(ignoredObjectLabels.pixels(), unpaintedId, ignoreId);
        addImage("right.png", correctLabels);
        addImage("loose.png", correctLabels.cropped(correctLabels.bounds().translated(1, 1)));
        addImage("missed.png", missingObjectLabels);
        addImage("ignored.png", ignoredObjectLabels);
        const Annotation originalAnnotation = job_->project.readAnnotation("missed.png");

        QCOMPARE(predictProject(model_, *job_, {}), 0);
        for (const char* name : {"right.png", "loose.png", "ignored.png"}) QVERIFY2(!getReviewItem(name), name);
        QVERIFY(getReviewItem("missed.png").value().isLabelError);
        const Box region = job_->project.readRecord("missed.png").prediction.value().region;
        QVERIFY(intersect(region, test::fakeBlueBox).area() > region.area() / 2);
        QCOMPARE(job_->project.readAnnotation("missed.png"), originalAnnotation);

        dismissDisagreement(job_->project, "missed.png");
        QVERIFY(!getReviewItem("missed.png"));
    }

    void flagsMemorizedLabelError() {
        Image mislabeledScene = test::makeFakeScene();
        mislabeledScene.paste(Image(test::fakeBlueBox.size(), test::fakeRed),
                              {test::fakeBlueBox.x0, test::fakeBlueBox.y0});
        addImage("a.png", test::computeFakeLabels(mislabeledScene));
        predictProject(InputSubstitutingModel(mislabeledScene, std::nullopt), *job_, {});
        QVERIFY(getReviewItem("a.png").value().isLabelError);
        QVERIFY(test::fakeBlueBox.contains(job_->project.readRecord("a.png").prediction.value().region.center()));
    }

    void ignoresFlippedResultWithHighMismatch() {
        const Image scene = test::makeFakeScene();
        addImage("a.png", test::computeFakeLabels(scene));
        predictProject(InputSubstitutingModel(scene, Image(scene.size(), test::fakeBackground)), *job_, {});
        QVERIFY(!getReviewItem("a.png"));
    }

    void ignoresModelThatContradictsMostImages() {
        // Every class is learned, but each image has a confident error.
        LabelMap labels = test::computeFakeLabels(test::makeFakeScene());
        labels.paste(LabelMap({20, 20}, 1), {120, 80});
        for (const char* name : {"a.png", "b.png", "c.png"}) addImage(name, labels);
        addImage("right.png", test::computeFakeLabels(test::makeFakeScene()));
        predictProject(model_, *job_, {});
        for (const std::string& name : job_->imageNames) QVERIFY2(!getReviewItem(name), name.c_str());
    }

    void ignoresUnlearnedClassButFlagsOtherErrors() {
        // The model predicts the background for the blue object, which only two images have.
        Image sceneWithoutBlue = test::makeFakeScene();
        sceneWithoutBlue.paste(Image(test::fakeBlueBox.size(), test::fakeBackground),
                               {test::fakeBlueBox.x0, test::fakeBlueBox.y0});
        LabelMap labels = test::computeFakeLabels(sceneWithoutBlue);
        for (int index = 0; index < 15; ++index) addImage(std::to_string(index) + ".png", labels);
        for (const char* name : {"blue-1.png", "blue-2.png"})
            addImage(name, test::computeFakeLabels(test::makeFakeScene()));
        std::ranges::replace(labels.pixels(), ClassId{2}, ClassId{1});
        addImage("wrong.png", labels);
        job_->options.crf = false;
        std::map<std::string, double> reportedDisagreements;
        job_->onStored = [&](const std::string& name, const PredictionScores& scores) {
            reportedDisagreements[name] = scores.disagreement;
        };
        predictProject(InputSubstitutingModel(sceneWithoutBlue, std::nullopt), *job_, {});
        for (const std::string& name : job_->imageNames)
            QVERIFY2(getReviewItem(name).has_value() == (name == "wrong.png"), name.c_str());
        QCOMPARE(reportedDisagreements["wrong.png"], getReviewItem("wrong.png").value().score);
        QVERIFY(test::fakeGreenBox.contains(job_->project.readRecord("wrong.png").prediction.value().region.center()));
    }

    void ignoresUnlearnedClassOfOnlyImage() {
        const Image scene = test::makeFakeScene();
        const Image emptyScene(scene.size(), test::fakeBackground);
        addImage("a.png", test::computeFakeLabels(scene));
        predictProject(InputSubstitutingModel(emptyScene, emptyScene), *job_, {});
        QVERIFY(!getReviewItem("a.png"));
    }

    void ignoresLabelsEditedDuringPrediction() {
        const LabelMap correctLabels = test::computeFakeLabels(test::makeFakeScene());
        LabelMap wrongLabels = correctLabels;
        std::ranges::replace(wrongLabels.pixels(), ClassId{3}, ClassId{0});
        addImage("a.png", wrongLabels);
        job_->onStored = [&](const std::string& name, const auto&) {
            job_->project.writeAnnotation(name, {ImageStatus::approved, makeLabelLayers({correctLabels})},
                                          job_->settings.classes);
        };
        predictProject(model_, *job_, {});
        QVERIFY(!getReviewItem("a.png"));
    }

    void ignoresClassesUnknownToModel() {
        LabelMap labels = test::computeFakeLabels(test::makeFakeScene());
        labels.paste(LabelMap({30, 30}, job_->settings.addClass("new")), {120, 80});
        addImage("a.png", labels);
        predictProject(model_, *job_, {});
        QVERIFY(!getReviewItem("a.png"));
    }

    void flagsLabelErrorInAnyTile() {
        Image largeImage({1400, 1000}, test::fakeBackground);
        const Box unlabeledBox{1200, 800, 1290, 890};
        largeImage.paste(Image(unlabeledBox.size(), test::fakeRed), {unlabeledBox.x0, unlabeledBox.y0});
        addImage("a.png", LabelMap(largeImage.size()));
        writeImage(job_->project.imageFile("a.png"), largeImage);
        test::FakeModel tiledModel;
        tiledModel.mutableInfo().scale.zoom = 1;
        job_->options.crf = false;
        predictProject(tiledModel, *job_, {});
        const StoredPrediction stored = job_->project.readPrediction("a.png").value();
        QVERIFY(getReviewItem("a.png").value().isLabelError);
        QVERIFY(unlabeledBox.contains(stored.scores.region.center()));
        QCOMPARE(listObjects(stored.labels).size(), 1U);
    }

    void skipsUnreadableImageAndResumesAfterCancellation() {
        for (const char* name : {"a.png", "broken.png", "c.png"}) addImage(name);
        writeAtomically(*temporaryDirectory_ / "broken.png", "not an image");
        const auto stopSource = std::make_unique<std::stop_source>();
        std::vector<std::string> storedNames;
        job_->onStored = [&](const std::string& name, const auto&) {
            storedNames.push_back(name);
            stopSource->request_stop();
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, predictProject(model_, *job_, {stopSource->get_token()}));

        std::string notice;
        QCOMPARE(predictProject(model_, *job_, {.onNotice = [&](const Message& message) { notice = message.text(); }}),
                 1);
        QVERIFY(notice.contains("broken.png"));
        QCOMPARE(storedNames, (std::vector<std::string>{"a.png", "c.png", "a.png"}));
        QCOMPARE(job_->project.readRecord("c.png").status, ImageStatus::predicted);
        QCOMPARE(job_->project.readPrediction("c.png").value().labels.classes,
                 test::computeFakeLabels(test::makeFakeScene()));
    }

    void sortsLabelErrorsFirstThenByUncertainty() {
        const std::vector<ReviewItem> expected{
            {"z", true, 0.9}, {"y", true, 0.6}, {"x", false, 0.99}, {"a", false, 0.1}, {"b", false, 0.1}};
        std::vector<ReviewItem> items(expected.rbegin(), expected.rend());
        std::ranges::sort(items, std::less{});
        QCOMPARE(items, expected);
    }

    void copiedWeightsSurviveRunDeletion() {
        const RunDirectory run{job_->project.runsDirectory() / "run-1"};
        writeAtomically(run.bestModelFile(), "first");
        const std::string firstPath = copyWeightsToProject(job_->project, run);
        writeAtomically(run.bestModelFile(), "second");
        QVERIFY(copyWeightsToProject(job_->project, run) != firstPath);
        remove_all(run.root);
        QCOMPARE(readBytes(*temporaryDirectory_ / firstPath), "first");
    }

    void copyingWeightsDoesNotOverwriteDifferentFile() {
        const RunDirectory run{job_->project.runsDirectory() / "run-1"};
        writeAtomically(run.bestModelFile(), "weights");
        const std::string firstPath = copyWeightsToProject(job_->project, run);
        QCOMPARE(copyWeightsToProject(job_->project, run), firstPath);
        writeAtomically(*temporaryDirectory_ / firstPath, "edited");
        QCOMPARE(readBytes(*temporaryDirectory_ / copyWeightsToProject(job_->project, run)), "weights");
        QCOMPARE(readBytes(*temporaryDirectory_ / firstPath), "edited");
    }

    void sampleProjectHasOneDeliberateLabelError() {
        const Project project(*temporaryDirectory_ / "sample");
        makeSampleProject(project.directory() / "", {});
        const auto images = listImages(project.directory());
        QCOMPARE(std::ssize(images), sampleImageCount);
        QCOMPARE(std::ssize(project.readRecords({})), sampleApprovedImageCount);
        for (int index = 0; index < sampleApprovedImageCount; ++index) {
            const Labels stored = readStoredLabelMaps(project, images[index].string());
            QCOMPARE(stored == drawSampleScene(index).labels, index != sampleMislabeledImageIndex);
            QVERIFY(listObjects(stored).size() >= 3);
        }
        QVERIFY_THROWS_EXCEPTION(Error, makeSampleProject(project.directory(), {}));
    }

    /// A shell whose working directory is replaced sees it as empty.
    void sampleProjectFillsExistingDirectoryInPlace() {
        const auto directory = *temporaryDirectory_ / "empty";
        std::filesystem::create_directory(directory);
        const auto getInode = [&] {
            struct stat status{};
            return stat(directory.c_str(), &status) == 0 ? status.st_ino : 0;
        };
        const auto inode = getInode();
        makeSampleProject(directory, {});
        QCOMPARE(getInode(), inode);
        QCOMPARE(std::ssize(listImages(directory)), sampleImageCount);
    }
};

DN_TEST(ReviewTest);
DN_TEST_MAIN(QCoreApplication)
#include "review_test.moc"
