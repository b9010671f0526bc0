#pragma once

#include "app/cli/bench/cases.h"

// Benchmark cases with workloads sized for a GPU.
namespace dn::cli {

BenchWorkload benchForwardPass(BenchContext& benchContext);
BenchWorkload benchTrainingStep(BenchContext& benchContext);
BenchWorkload benchSegmentDirectory(BenchContext& benchContext);

}  // namespace dn::cli
