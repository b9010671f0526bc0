#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/domain/decode_options.h"
#include "core/domain/option.h"
#include "core/domain/precision.h"

namespace dn {

/// The options of one trainer invocation. An empty string or 0 selects the recipe's value.
struct TrainOptions {
    std::filesystem::path dataset;
    std::filesystem::path runDirectory;
    std::string recipe = "quick";
    std::string architecture;
    std::string start;
    std::string split;
    std::string validationSplit;
    std::string stages;
    std::string edgeModel;
    std::string device = "auto";
    Precision precision = Precision::automatic;
    double timeLimit = 0;
    int steps = 0;
    int batchSize = 0;
    double learningRate = 0;
    int seed = 1;
    bool resume = false;
    bool preview = false;
    RawDecodeOptions decodeOptions;

    /// Returns the descriptors of all fields except `dataset` and `runDirectory`.
    std::vector<Option> options();
};

/// Returns the `deconvnet` command-line arguments for `options`, omitting default values.
std::vector<std::string> makeTrainArguments(TrainOptions options);

}  // namespace dn
