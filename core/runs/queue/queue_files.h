#pragma once

#include "core/runs/run_directory.h"

namespace dn {

/// Holds the supervisor's lock and log. `runsDirectory` itself is not locked, since it may be an open project.
inline std::filesystem::path getSupervisorDirectory(const std::filesystem::path& runsDirectory) {
    return runsDirectory / ".queue";
}

// Files that the queue adds to a run directory.

/// Exists while the run is queued. Its modification time determines the queue order.
inline std::filesystem::path getQueuedMarkerFile(const RunDirectory& run) { return run.root / "queued"; }

/// The supervisor renames the queued marker to this while the trainer is running.
inline std::filesystem::path getStartedMarkerFile(const RunDirectory& run) { return run.root / "started"; }

/// The trainer's stdout and stderr, appended over all invocations.
inline std::filesystem::path getRunLogFile(const RunDirectory& run) { return run.root / "log.txt"; }

/// The messages in log.txt and failure.txt as data; see core/platform/message_file.h.
inline std::filesystem::path getRunMessageFile(const RunDirectory& run) { return run.root / "messages.jsonl"; }

/// The cause of the last failure, if the trainer could not record it in run.json.
inline std::filesystem::path getFailureMessageFile(const RunDirectory& run) { return run.root / "failure.txt"; }

}  // namespace dn
