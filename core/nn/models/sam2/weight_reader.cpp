#include "core/nn/models/sam2/weight_reader.h"

#include "core/nn/tensors.h"

namespace dn::sam2 {

LinearWeights LinearWeights::compose(const LinearWeights& previous) const {
    return {weight.mm(previous.weight), bias.addmv(weight, previous.bias)};
}

LinearWeights LayerNorm::foldInto(const LinearWeights& next) const {
    return {next.weight * scale, next.bias.addmv(next.weight, shift)};
}

Tensor WeightReader::readTensor(const std::string& name, torch::IntArrayRef shape) const {
    return weights_->at(prefix_ + name, shape).to(runtime_.device, torch::kFloat, false, true);
}

LayerNorm WeightReader::readLayerNorm(const std::string& name, int width, double epsilon) const {
    return {readTensor(name + ".weight", {width}), readTensor(name + ".bias", {width}), epsilon};
}

LinearWeights WeightReader::readLinear(const std::string& name, int inFeatures, int outFeatures) const {
    return {readTensor(name + ".weight", {outFeatures, inFeatures}), readTensor(name + ".bias", {outFeatures})};
}

LinearWeights WeightReader::readConvolution(const std::string& name, int inChannels, int outChannels,
                                            int kernelSide) const {
    const Tensor kernel = readTensor(name + ".weight", {outChannels, inChannels, kernelSide, kernelSide});
    return {toChannelsLast(kernel).flatten(1), readTensor(name + ".bias", {outChannels})};
}

LinearWeights WeightReader::readDeconvolution(const std::string& name, int inChannels, int outChannels) const {
    const Tensor kernel = readTensor(name + ".weight", {inChannels, outChannels, 2, 2});
    return {kernel.permute({2, 3, 1, 0}).flatten(0, 2), readTensor(name + ".bias", {outChannels}).repeat(4)};
}

}  // namespace dn::sam2
