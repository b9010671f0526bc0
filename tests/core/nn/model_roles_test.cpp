#include "core/inference/pipeline.h"
#include "core/nn/adapters/network_model.h"
#include "core/nn/architectures.h"
#include "core/nn/load_model.h"
#include "tests/support/suite.h"

using namespace dn;

namespace {

/// Returns random tokens.
class StubBackbone : public Backbone {
public:
    StubBackbone(int stride, int channelCount) : stride_(stride), channelCount_(channelCount) {}

    int stride() const override { return stride_; }
    int channelCount() const override { return channelCount_; }
    int lastLayerChannelCount() const override { return channelCount_ / 2; }

    Tensor forward(const Tensor& input, const Task& /*task*/) const override {
        TORCH_CHECK(input.size(2) % stride_ == 0 && input.size(3) % stride_ == 0,
                    "input height and width must be multiples of ", stride_, ", got ", input.sizes());
        return torch::randn({input.size(2) / stride_, input.size(3) / stride_, channelCount_});
    }

private:
    int stride_;
    int channelCount_;
};

/// Creates an untrained model with the VOC classes.
std::shared_ptr<const Model> createModelWithStubBackbone(const std::string& architecture, int stride,
                                                         int channelCount) {
    const auto network = getArchitecture(architecture)
                             .factory({architecture, getVocClasses()}, selectRuntime("cpu", Precision::fp32),
                                      std::make_shared<StubBackbone>(stride, channelCount));
    return std::make_shared<NetworkModel>(network, architecture);
}

}  // namespace

class ModelRolesTest : public QObject {
    Q_OBJECT

    std::shared_ptr<const Image> image_ = std::make_shared<const Image>(Size{50, 30}, Rgb{90, 120, 60});

private Q_SLOTS:
    void encodingHasExactlyTheDeclaredRoles() {
        for (const char* architecture :
             {"deconvnet-fast", "deconvnet-fine", "linear-head", "deconvnet-compact", "fcn8s-compact"}) {
            const auto [encoding, info, image, window] = encodeImage(
                *createRandomModel(architecture, {.device = "cpu", .precision = Precision::fp32}), image_, {});
            QCOMPARE(encoding->boxProposer != nullptr, info.canProposeBoxes);
            QCOMPARE(encoding->boxScorer != nullptr, info.canScoreBoxes);
            QCOMPARE(encoding->imageScorer != nullptr, info.canScoreImage);
            QCOMPARE(encoding->promptSegmenter != nullptr, info.supportsPrompts);
        }
    }

    void roleOutlivesModelImageAndEncoding() {
        const auto segmenter = createModelWithStubBackbone("deconvnet-fast", 16, 40)
                                   ->encode(std::make_shared<const Image>(*image_), image_->bounds(), {})
                                   ->promptSegmenter;
        QVERIFY(segmenter->segmentPrompt({.include = {{20, 10}}}).box.contains(Point{20, 10}));
    }

    void linearHeadTakesStrideAndChannelsFromBackbone() {
        const auto model = createModelWithStubBackbone("linear-head", 16, 40);
        QCOMPARE(model->info().parameterCount, (40 + 1) * 21);
        // The 150 × 90 view is rounded to multiples of 32, and scored at a stride of 8.
        QCOMPARE(encodeImage(*model, image_, {}).encoding->imageScorer->scoreImage().size(), (Size{20, 12}));
    }

    void allRolesRunOnAnotherBackbone() {
        for (const char* architecture : {"deconvnet-fast", "deconvnet-fine"}) {
            const EncodedImage source = encodeImage(*createModelWithStubBackbone(architecture, 16, 40), image_, {});
            Pipeline pipeline(source, {.boxes = 2});
            QCOMPARE(pipeline.computeLabels({}, {}).size(), image_->size());
            // This object is small enough to be encoded again as a close-up.
            QVERIFY(segmentPromptedObject(source, {Box{18, 8, 24, 14}, {{20, 10}}}).box.contains(Point{20, 10}));
        }
    }
};

DN_TEST(ModelRolesTest);
#include "model_roles_test.moc"
