#pragma once

#include <fstream>
#include <memory>

#include "core/runs/run_directory.h"

namespace dn {

/// Throws Error if run.json is missing, corrupt or has a newer format version.
RunStatus readRunStatus(const RunDirectory& run);
void writeRunStatus(const RunDirectory& run, const RunStatus& status);

/// Whether a trainer holds the run's lock. An unfinished run that is not locked was killed or has crashed.
bool isRunLocked(const RunDirectory& run);

/// Locks the run for the lifetime of the result. Throws Error if another trainer holds the lock.
std::shared_ptr<void> lockRun(const RunDirectory& run);

/// Appends to metrics.jsonl and flushes after each line.
class MetricsWriter {
public:
    /// Removes the rows after `lastStep`, which a resumed run will repeat; all rows if `lastStep` is nullopt.
    MetricsWriter(const RunDirectory& run, std::optional<std::int64_t> lastStep);
    void append(const MetricRow& row);

private:
    std::filesystem::path file_;
    std::ofstream stream_;
};

/// Reads metrics.jsonl incrementally.
class MetricsReader {
public:
    struct Update {
        bool wasTruncated = false;  ///< A resumed run truncated the file: `rows` replaces all earlier rows.
        std::vector<MetricRow> rows;
    };

    explicit MetricsReader(const RunDirectory& run) : file_(run.metricsFile()) {}

    /// Returns the complete lines appended since the last call, skipping malformed ones.
    Update readNewRows();

private:
    std::filesystem::path file_;
    std::streamoff offset_ = 0;
    std::string lastLine_;
};

}  // namespace dn
