#include "core/image/cropped_mask.h"
#include "core/image/prompt_fitting.h"
#include "core/inference/edge_refinement.h"
#include "core/inference/encoded_image.h"
#include "tests/support/fake_model.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;

class PromptCandidatesTest : public QObject {
    Q_OBJECT

    class FixedSegmenter : public PromptSegmenter {
    public:
        explicit FixedSegmenter(MaskCandidates masks) : masks_(std::move(masks)) {}
        CroppedMask segmentPrompt(const Prompt& /*prompt*/) const override { return masks_.bestMask(); }
        MaskCandidates listCandidates(const Prompt& /*prompt*/) const override { return masks_; }

    private:
        MaskCandidates masks_;
    };

    const std::shared_ptr<const Image> scene_ = std::make_shared<const Image>(makeFakeScene());

    static CroppedMask fillBox(const Box& box) { return {box, Mask(box.size(), 255)}; }

    /// The first of `boxes` is the best candidate.
    PromptEncoding makeSource(std::initializer_list<Box> boxes) const {
        MaskCandidates masks;
        for (const Box& box : boxes) masks.candidates.push_back({fillBox(box)});
        return {std::make_shared<FixedSegmenter>(masks), scene_, scene_->bounds()};
    }

    /// One cell per pixel. The logit is `marginLogit` in the part of `outer` that `inner` does not cover.
    LogitMask makeLogits(const Box& inner, const Box& outer = {}, float marginLogit = 0) const {
        constexpr float confidentLogit = 10;
        LogitMask mask{ScoreMap(scene_->size(), 1, -confidentLogit), scene_->bounds()};
        for (const auto& [box, logit] : {std::pair{outer, marginLogit}, {inner, confidentLogit}}) {
            for (int y = box.y0; y < box.y1; ++y) std::fill_n(mask.logits.at(box.x0, y), box.width(), logit);
        }
        return mask;
    }

    double computeGuidedIou(const FakeModel& model, LogitMask logits, const Prompt& prompt, const Box& expected) const {
        const MaskCandidates masks{{makeFittedCandidate(std::move(logits), prompt, 1)}};
        const EncodedImage guide = encodeImage(model, scene_, {});
        const PromptEncoding source{std::make_shared<FixedSegmenter>(masks), scene_, scene_->bounds()};
        return computeIou(listPromptCandidates(source, prompt, &guide).bestMask(), fillBox(expected));
    }

private slots:
    void listsDistinctCandidatesByArea() {
        const Box whole{10, 10, 70, 60};
        const Box part{10, 10, 30, 30};
        const Box group{0, 0, 150, 100};
        const MaskCandidates masks =
            listPromptCandidates(makeSource({whole, group, {10, 10, 70, 59}, {}, part}), {.include = {{20, 20}}});
        QCOMPARE(masks.candidates.size(), 3U);
        QCOMPARE(masks.bestIndex, 1);
        QCOMPARE(masks.candidates[0].mask.box, part);
        QCOMPARE(masks.candidates[1].mask.box, whole);
        QCOMPARE(masks.candidates[2].mask.box, group);
    }

    /// The prediction both extends the object on the right and shortens it on the left.
    void correctionChangesOnlyClickedRegions() {
        const PromptEncoding source = makeSource({{30, 10, 90, 60}});
        const auto initialMask = std::make_shared<const CroppedMask>(fillBox({10, 10, 70, 60}));
        const auto correct = [&](std::vector<Point> include, std::vector<Point> exclude) {
            return segmentPromptedObject(source, {{}, std::move(include), std::move(exclude), initialMask});
        };
        QCOMPARE(computeIou(correct({}, {}), *initialMask), 1.0);
        QCOMPARE(computeIou(correct({{80, 20}}, {}), fillBox({10, 10, 90, 60})), 1.0);
        QCOMPARE(computeIou(correct({}, {{15, 20}}), fillBox({30, 10, 70, 60})), 1.0);
        QCOMPARE(computeIou(correct({{80, 20}}, {{15, 20}}), fillBox({30, 10, 90, 60})), 1.0);
    }

    void disregardedClickSelectsSmallestObject() {
        const Box whole{10, 10, 70, 60};
        const PromptEncoding source = makeSource({whole, {10, 10, 30, 60}, {60, 10, 90, 60}});
        const auto correct = [&](std::vector<Point> include, std::vector<Point> exclude) {
            return segmentPromptedObject(
                source,
                {{}, std::move(include), std::move(exclude), std::make_shared<const CroppedMask>(fillBox(whole))});
        };
        QCOMPARE(computeIou(correct({}, {{15, 20}}), fillBox({30, 10, 70, 60})), 1.0);
        QCOMPARE(computeIou(correct({{80, 20}}, {}), fillBox({10, 10, 90, 60})), 1.0);
        QCOMPARE(computeIou(correct({}, {{40, 20}}), fillBox(whole)), 1.0);
    }

    void guideSelectsOrAddsItsObject() {
        FakeModel model;
        model.mutableInfo().promptGuidanceWeight = 0.7F;
        const EncodedImage guide = encodeImage(model, scene_, {});
        const Box part{10, 10, 30, 30};
        const Box nearlyRed{11, 10, 70, 60};
        const Prompt click{.include = {{20, 20}}};
        QCOMPARE(listPromptCandidates(makeSource({part, nearlyRed}), click, &guide).bestMask().box, nearlyRed);

        const MaskCandidates added = listPromptCandidates(makeSource({part}), click, &guide);
        QCOMPARE(computeIou(added.bestMask(), fillBox(fakeRedBox)), 1.0);
        QVERIFY(added.candidates.at(added.bestIndex).isFinal);

        const Box unknownObject{0, 100, 20, 120};
        QCOMPARE(listPromptCandidates(makeSource({unknownObject}), {.include = {{5, 110}}}, &guide).bestMask().box,
                 unknownObject);
    }

    /// Training often selects a weight of zero, since it measures only box prompts.
    void trainedModelGuidesClicksWithoutGuidanceWeight() {
        FakeModel model;
        model.mutableInfo().supportsPrompts = false;
        const Box part{10, 10, 30, 30};
        const Box nearlyRed{14, 10, 70, 60};
        const Prompt click{.include = {{20, 20}}};
        const auto selectBox = [&](std::initializer_list<Box> boxes) {
            const EncodedImage guide = encodeImage(model, scene_, {});
            return listPromptCandidates(makeSource(boxes), click, &guide).bestMask().box;
        };
        QCOMPARE(selectBox({part, nearlyRed}), nearlyRed);
        QCOMPARE(selectBox({part}), part);
        QCOMPARE(computeGuidedIou(model, makeLogits(nearlyRed, {0, 0, 90, 70}, 3), click, fakeRedBox), 1.0);

        model.mutableInfo().name = defaultModelName;
        QCOMPARE(selectBox({part, nearlyRed}), part);
    }

    void decoderVoteDecidesOnlyUncertainCells() {
        FakeModel model;
        model.mutableInfo().name = defaultModelName;
        const Box wider{10, 10, 90, 60};
        const Prompt click{.include = {{20, 20}}};
        QCOMPARE(computeGuidedIou(model, makeLogits(fakeRedBox, wider, 0.5F), click, fakeRedBox), 1.0);
        QCOMPARE(computeGuidedIou(model, makeLogits(fakeRedBox, wider, 3), click, wider), 1.0);
    }

    void fittingSatisfiesContradictedClicksLocally() {
        const Prompt prompt{.include = {{20, 20}, {73, 50}}, .exclude = {{12, 57}}};
        const CroppedMask mask = fitMaskToPrompt(makeLogits(fakeRedBox), prompt).toMask();
        QVERIFY(containsPixel(mask, {20, 20}) && containsPixel(mask, {73, 50}) && !containsPixel(mask, {12, 57}));
        QCOMPARE_GT(computeIou(mask, fillBox(fakeRedBox)), 0.9);
    }

    void logitMaskKeepsOnlyClickedComponent() {
        LogitMask mask{ScoreMap({16, 16}, 1, -1), {100, 50, 164, 82}};
        for (const Point cell : {Point{2, 2}, {3, 2}, {2, 3}, {3, 3}, {12, 12}}) *mask.logits.at(cell.x, cell.y) = 1;
        QCOMPARE(mask.computeBounds(), (Box{108, 54, 152, 76}));
        mask.keepComponentsAt(std::array{Point{118, 60}});
        QCOMPARE(computeTightBounds(mask.toMask()), (Box{108, 54, 116, 58}));
    }

    /// The object spans several tiles, and the coarse mask is off by about half a cell.
    void edgeRefinementRecoversExactBoundary() {
        const Box object{100, 80, 700, 400};
        Image image({800, 500}, fakeBackground);
        image.paste(Image(object.size(), fakeRed), {object.x0, object.y0});
        const CroppedMask coarse = fillBox(object.translated(4, -3));
        QCOMPARE_LT(computeIou(coarse, fillBox(object)), 0.97);
        QCOMPARE_GT(computeIou(refineMaskEdges(image, coarse, 8, {}), fillBox(object)), 0.999);
        QCOMPARE(refineMaskEdges(image, coarse, 2, {}).mask, coarse.mask);
    }
};

DN_TEST(PromptCandidatesTest);
#include "prompt_candidates_test.moc"
