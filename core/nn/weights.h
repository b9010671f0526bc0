#pragma once

#include <torch/nn/module.h>

#include "core/nn/model_metadata.h"
#include "core/nn/runtime.h"

namespace dn {

using NamedTensors = std::map<std::string, Tensor>;

struct Weights {
    std::filesystem::path file;
    NamedTensors tensors;  ///< Views of the memory-mapped file, which they keep mapped.
    FileMetadata metadata;

    /// Throws Error, naming the file, if the tensor is missing or its shape differs from `shape`.
    const Tensor& at(const std::string& name) const;
    const Tensor& at(const std::string& name, torch::IntArrayRef shape) const;
};

Weights readWeights(const std::filesystem::path& file);
void writeWeights(const std::filesystem::path& file, const NamedTensors& tensors, const FileMetadata& metadata);

/// Returns the module's parameters and buffers by name. The tensors share storage with the module.
NamedTensors getStateDict(const torch::nn::Module& module);

/// Copies the tensor `prefix + name` of `weights` into each parameter and buffer `name` of `module`.
void loadStateDict(torch::nn::Module& module, const Weights& weights, const std::string& prefix = "");

}  // namespace dn
