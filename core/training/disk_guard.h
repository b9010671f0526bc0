#pragma once

#include "core/runs/run_directory.h"
#include "core/training/data/training_set.h"
#include "core/training/resources.h"

namespace dn {

/// Checks free disk space during a run, so that the next checkpoint can always be written.
class DiskGuard {
public:
    DiskGuard(RunDirectory run, const Network& network, const TrainingSet& trainingSet, const Recipe& recipe,
              ResourceQuery queryResources);

    /// Throws Error unless the weights and all images that are not encoded yet fit.
    void requireSpaceForAllImages() const;

    /// Throws Error unless the weights and one more encoded image fit. This is the check for a run with a time limit,
    /// which does not know in advance how many images it will encode.
    void requireSpaceForNextImage() const;

    bool hasSpaceForNextImage() const;

    /// Returns `task` extended to call requireSpaceForNextImage at every progress report. The guard must outlive the
    /// result.
    Task wrapTask(const Task& task) const;

private:
    RunSize getRunSize(std::int64_t encodedBytes) const;

    RunDirectory run_;
    ResourceQuery queryResources_;
    std::string architecture_;
    std::int64_t weightBytes_ = 0;
    std::int64_t totalImageBytes_ = 0;
    std::int64_t maxImageBytes_ = 0;
};

}  // namespace dn
