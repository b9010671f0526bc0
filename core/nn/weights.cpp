#include "core/nn/weights.h"

#include <torch/utils.h>

#include "core/domain/join.h"
#include "core/domain/tr.h"
#include "core/io/tensor_file.h"

namespace dn {
namespace {

const std::map<std::string, torch::ScalarType>& getSafetensorsDtypes() {
    static const std::map<std::string, torch::ScalarType> types{
        {"F64", torch::kDouble},    {"I64", torch::kLong},  {"F32", torch::kFloat}, {"I32", torch::kInt},
        {"F16", torch::kHalf},      {"I16", torch::kShort}, {"I8", torch::kChar},   {"U8", torch::kByte},
        {"BF16", torch::kBFloat16}, {"BOOL", torch::kBool}};
    return types;
}

}  // namespace

const Tensor& Weights::at(const std::string& name) const {
    const auto found = tensors.find(name);
    if (found == tensors.end())
        throw Error(file, i18n::tr("the weights do not match the model: tensor '{}' is missing", name));
    return found->second;
}

const Tensor& Weights::at(const std::string& name, torch::IntArrayRef shape) const {
    const Tensor& tensor = at(name);
    if (tensor.sizes() != shape) {
        throw Error(file, i18n::tr("the weights do not match the model: tensor '{}' has shape {}; expected {}", name,
                                   join(tensor.sizes(), "x"), join(shape, "x")));
    }
    return tensor;
}

Weights readWeights(const std::filesystem::path& file) {
    const TensorFile contents = readTensorFile(file);
    Weights weights{file, {}, contents.metadata};
    for (const auto& [name, stored] : contents.tensors) {
        const torch::ScalarType type = getSafetensorsDtypes().at(stored.type);
        char* bytes = const_cast<char*>(stored.bytes.data());
        Tensor& tensor = weights.tensors[name];
        // Safetensors does not guarantee the alignment that LibTorch's kernels require.
        if (reinterpret_cast<std::uintptr_t>(bytes) % c10::elementSize(type) == 0) {
            tensor = torch::from_blob(bytes, stored.shape, [storage = contents.storage](void*) {}, torch::dtype(type));
        } else {
            tensor = torch::empty(stored.shape, type);
            std::ranges::copy(stored.bytes, static_cast<char*>(tensor.data_ptr()));
        }
    }
    return weights;
}

void writeWeights(const std::filesystem::path& file, const NamedTensors& tensors, const FileMetadata& metadata) {
    TensorFile contents{.metadata = metadata};
    std::vector<Tensor> hostTensors;
    for (const auto& [name, tensor] : tensors) {
        const Tensor& hostTensor = hostTensors.emplace_back(tensor.detach().cpu().contiguous());
        const auto type = std::ranges::find(getSafetensorsDtypes(), hostTensor.scalar_type(),
                                            [](const auto& entry) { return entry.second; });
        contents.tensors[name] = {type->first,
                                  hostTensor.sizes().vec(),
                                  {static_cast<const char*>(hostTensor.data_ptr()), hostTensor.nbytes()}};
    }
    writeTensorFile(file, contents);
}

NamedTensors getStateDict(const torch::nn::Module& module) {
    NamedTensors state;
    for (const auto& item : module.named_parameters()) state[item.key()] = item.value();
    for (const auto& item : module.named_buffers()) state[item.key()] = item.value();
    return state;
}

void loadStateDict(torch::nn::Module& module, const Weights& weights, const std::string& prefix) {
    const torch::NoGradGuard noGradients;
    for (const auto& [name, tensor] : getStateDict(module)) {
        tensor.copy_(weights.at(prefix + name, tensor.sizes()));
        if (!tensor.sum().isfinite().item<bool>()) {
            throw Error(weights.file, i18n::tr("tensor '{}' contains values that are not finite", name));
        }
    }
}

}  // namespace dn
