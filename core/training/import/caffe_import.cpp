#include "core/training/import/caffe_import.h"

#include <torch/utils.h>

#include <format>
#include <ranges>

#include "core/domain/tr.h"
#include "core/image/resample.h"
#include "core/inference/proposals/edge_boxes.h"
#include "core/io/caffe_file.h"
#include "core/io/image_file.h"
#include "core/io/own_output.h"
#include "core/nn/architectures.h"
#include "core/nn/backbones/vgg.h"
#include "core/platform/files.h"

namespace dn {
namespace {

constexpr Preprocessing caffePreprocessing{true, {104.007F, 116.669F, 122.679F}, {1, 1, 1}};
constexpr const char* foldedNetName = "DeconvNet_make_bn_layer_testable";

/// Returns the names that the Caffe releases use for `layer`.
std::vector<std::string> getCaffeLayerNames(const std::string& layer) {
    static const std::map<std::string, std::vector<std::string>> aliases{
        {"classes", {"seg-score-voc", "seg-score"}},
        {"fr_classes", {"score_fr", "score-fr"}},
        {"pool4_classes", {"score_pool4", "score-pool4"}},
        {"pool3_classes", {"score_pool3", "score-pool3"}},
        {"upscore2", {"upscore2", "score2"}},
        {"upscore_pool4", {"upscore_pool4", "score4"}},
        {"upscore8", {"upscore8", "upsample"}}};
    const auto found = aliases.find(layer);
    return found == aliases.end() ? std::vector{layer} : found->second;
}

std::string getCaffeBatchNormName(const std::string& layer) {
    if (layer.starts_with("conv")) return "bn" + layer.substr(4);
    if (layer.starts_with("deconv")) return "debn" + layer.substr(6);
    return layer == "fc6-deconv" ? layer + "-bn" : "bn" + layer;
}

const std::vector<CaffeBlob>& getLayerBlobs(const CaffeNet& net, const std::vector<std::string>& names) {
    for (const std::string& name : names) {
        if (const auto found = net.layers.find(name); found != net.layers.end()) return found->second;
    }
    throw Error(i18n::tr("neither DeconvNet nor FCN-8s: layer '{}' is missing", names.front()));
}

ModelMetadata inferMetadataFromCaffe(const CaffeNet& net) {
    const bool isDeconvNet = net.layers.contains("fc6-deconv");
    const auto getOutputChannels = [&net](const std::string& layer) {
        const auto& shape = getLayerBlobs(net, getCaffeLayerNames(layer)).front().shape;
        return shape.empty() ? 0 : shape.front();
    };
    const bool isCompact = getOutputChannels("conv1_1") == compactWidths.stages[0];
    const auto classCount = getOutputChannels(isDeconvNet ? "classes" : "fr_classes");
    if (classCount < 2 || classCount > maxClasses)
        throw Error(i18n::tr("the model has {} classes; expected 2 to {}", classCount, maxClasses));
    std::vector<std::string> names{"background"};
    while (std::ssize(names) < classCount) names.push_back(std::format("class {}", names.size()));
    const char* deconvNetName = isCompact ? "deconvnet-compact" : "deconvnet-vgg16";
    const char* fcnName = isCompact ? "fcn8s-compact" : "fcn8s";
    return {isDeconvNet ? deconvNetName : fcnName,
            classCount == std::ssize(getVocClasses()) ? getVocClasses() : makeClassTable(names), caffePreprocessing};
}

void copyCaffeWeights(const Network& network, const CaffeNet& net) {
    for (const auto& [name, tensor] : getStateDict(network)) {
        const std::string layer = name.substr(0, name.find('.'));
        const std::string tensorName = name.substr(layer.size() + 1);
        // A folded layer computes y = scale * x + shift, which equals batch norm with mean 0 and this variance.
        if (tensorName == "variance") tensor.fill_(1 - normEpsilon);
        if (tensorName == "mean" || tensorName == "variance") continue;

        const bool isBatchNorm = tensorName == "scale" || tensorName == "shift";
        const auto layerNames = isBatchNorm ? std::vector{getCaffeBatchNormName(layer)} : getCaffeLayerNames(layer);
        const auto& blobs = getLayerBlobs(net, layerNames);
        const std::size_t index = tensorName == "weight" || tensorName == "scale" ? 0 : 1;
        if (index == blobs.size() && layer.starts_with("upscore")) continue;
        if (index >= blobs.size() || blobs[index].floats.size() != tensor.nbytes() ||
            (tensor.dim() == 4 && tensor.sizes() != blobs[index].shape)) {
            throw Error(i18n::tr("the {} of layer '{}' does not match the architecture {}", tensorName, layer,
                                 network.metadata().architecture));
        }
        std::ranges::copy(blobs[index].floats, static_cast<char*>(tensor.data_ptr()));
    }
}

/// Appends square crops around the image's top `count` proposals, matching the network's inputs at inference.
void addProposalCrops(const Image& image, int count, int side, std::vector<Tensor>& crops) {
    auto proposals = computeEdgeBoxes(image, image.bounds(), count);
    proposals.resize(count, {image.bounds()});
    for (const Proposal& proposal : proposals)
        crops.push_back(toTensor(resampleImage(image, makeSquareCrop(proposal.box), {side, side})));
}

/// Sets each batch norm layer's statistics to their mean over batches of 8 crops, the authors' batch size.
void estimateBatchNormStatistics(Network& network, const std::filesystem::path& imageDirectory, const Task& task) {
    constexpr int maxImages = 240;
    constexpr int cropsPerBatch = 8;
    const auto files = listDataImages(imageDirectory);
    if (files.empty()) throw Error(imageDirectory, i18n::tr("the directory contains no images"));
    const int imageCount = std::min(maxImages, static_cast<int>(files.size()));
    const int batchCount = std::max(1, imageCount / 4);

    // Running averages would be biased toward their initial values and the last few batches.
    const std::vector<Tensor> statistics = network.buffers();
    std::vector<Tensor> sums;
    sums.reserve(statistics.size());
    for (const Tensor& running : statistics) sums.push_back(torch::zeros_like(running));
    network.train();
    for (int batch = 0; batch < batchCount; ++batch) {
        task.reportProgress(i18n::tr("Measuring batch norm"), batch, batchCount);
        // Adjacent files are often similar, so each batch samples images from across the directory.
        std::vector<Tensor> crops;
        for (int index = batch; index < imageCount; index += batchCount) {
            addProposalCrops(readImage(imageDirectory / files[index * files.size() / imageCount]),
                             std::max(2, cropsPerBatch / imageCount), network.capabilities().cropSide, crops);
        }
        for (const Tensor& running : statistics) running.zero_();
        network.createBoxDecoder({}, torch::stack(crops))({}, nullptr);
        for (auto&& [sum, running] : std::views::zip(sums, statistics)) sum += running / batchNormMomentum;
    }
    for (const auto& [sum, running] : std::views::zip(sums, statistics)) running.copy_(sum / batchCount);
}

}  // namespace

std::shared_ptr<Network> importCaffeNetwork(const std::filesystem::path& file,
                                            const std::filesystem::path& imageDirectory, const Task& task) {
    const torch::NoGradGuard noGradients;
    const std::string bytes = readBytes(file);
    std::shared_ptr<Network> network;
    bool lacksStatistics = false;
    try {
        const CaffeNet net = parseCaffeNet(bytes);
        const ModelMetadata metadata = inferMetadataFromCaffe(net);
        lacksStatistics = net.layers.contains("fc6-deconv") && net.name != foldedNetName;
        if (lacksStatistics && imageDirectory.empty()) {
            throw Error(
                i18n::tr("batch norm is not folded, as in the authors' stage 1 and stage 2 files, so the model would "
                         "predict only background; import their inference file, or specify an image directory "
                         "(--images) to compute the statistics from"));
        }
        network = makeNetwork(metadata, selectRuntime("cpu", Precision::fp32), task);
        copyCaffeWeights(*network, net);
    } catch (const Error& error) {
        throw Error(file, error.message());
    }
    if (lacksStatistics) estimateBatchNormStatistics(*network, imageDirectory, task);
    return network;
}

}  // namespace dn
