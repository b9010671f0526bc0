#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "core/domain/model.h"

namespace dn {

/// Loads a model by name or from a file, and downloads its pretrained encoder if that is missing.
std::shared_ptr<const Model> loadModel(const ModelOptions& options, const Task& task);

/// Whether `nameOrFile` is for loadPromptModel rather than loadModel. Throws Error for an unreadable weight file.
bool isStandalonePromptModel(const std::string& nameOrFile);

/// Loads SAM 2.1 by the name defaultPromptModelName, downloading it if it is missing, or from a weight file. Only the
/// device and precision of `options` are used. Throws ModelUnavailable if the download fails.
std::shared_ptr<const PromptModel> loadPromptModel(const std::string& nameOrFile, const ModelOptions& options,
                                                   const Task& task);

/// Creates a model with random weights and the VOC classes, for benchmarks.
std::shared_ptr<const Model> createRandomModel(const std::string& architecture, const ModelOptions& options);

std::vector<std::string> listArchitectures();

/// Reads a model file's metadata without building the network; `device` and `precision` are left empty.
ModelInfo readModelInfo(const std::string& nameOrFile);

/// Returns `nameOrFile` if it is a file, or else the path of the bundled or user model with that name.
std::filesystem::path resolveModelPath(const std::string& nameOrFile);

/// Returns the names of the bundled models and of those in the user's model directory.
std::vector<std::string> listModels();

/// Returns "auto", "cpu" and each GPU that can run a kernel.
std::vector<std::string> listDevices();

/// Sets the size of the LibTorch, OpenMP and OpenCV thread pools; 0 means all cores. Pools are per calling thread, so
/// call this before any other thread uses a model.
void setThreadCount(int threadCount);

}  // namespace dn
