#include "core/runs/run_files.h"

#include <QLockFile>

#include "core/domain/error.h"
#include "core/domain/tr.h"
#include "core/platform/class_json.h"
#include "core/platform/files.h"
#include "core/platform/message_json.h"
#include "core/platform/qt_path.h"
#include "core/platform/stored_json.h"
#include "core/platform/write_error.h"
#include "core/runs/run_score_json.h"

namespace dn {

NLOHMANN_JSON_SERIALIZE_ENUM(RunState, {{RunState::preparing, "preparing"},
                                        {RunState::training, "training"},
                                        {RunState::paused, "paused"},
                                        {RunState::stopped, "stopped"},
                                        {RunState::finished, "finished"},
                                        {RunState::failed, "failed"}})

namespace {

using Json = nlohmann::json;

Json toNullableJson(const std::optional<double>& value) { return value ? Json(*value) : Json(); }

std::optional<double> getOptionalNumber(const Json& value) {
    return value.is_number() ? std::optional(value.get<double>()) : std::nullopt;
}

std::optional<double> getOptionalNumber(const Json& fields, const char* name) {
    return getOptionalNumber(fields.value(name, Json()));
}

std::string serializeJson(const Json& fields, int indent) { return toJsonString(fields, indent) + '\n'; }

constexpr std::array optionalMetrics{
    std::pair{"loss", &MetricRow::loss}, std::pair{"learning_rate", &MetricRow::learningRate},
    std::pair{"examples_per_second", &MetricRow::examplesPerSecond}, std::pair{"mean_iou", &MetricRow::meanIou}};

std::string serializeMetricRow(const MetricRow& row) {
    Json fields{{"step", row.step}, {"stage", row.stage}, {"seconds", row.seconds}};
    for (const auto& [name, member] : optionalMetrics) {
        if (row.*member) fields[name] = toNullableJson(row.*member);
    }
    for (const auto& iou : row.classIou) fields["class_iou"].push_back(toNullableJson(iou));
    for (const auto& [imageIndex, trueClass, predictedClass, pixelCount] : row.confusion)
        fields["confusion"].push_back({imageIndex, trueClass, predictedClass, pixelCount});
    if (row.isBest) fields["best"] = true;
    return serializeJson(fields, -1);
}

std::optional<MetricRow> parseMetricRow(const std::string& line) {
    try {
        const Json fields = parseJson(line);
        MetricRow row{fields.at("step"), fields.value("stage", ""), fields.value("seconds", 0.0)};
        for (const auto& [name, member] : optionalMetrics) row.*member = getOptionalNumber(fields, name);
        for (const Json& iou : fields.value("class_iou", Json::array())) row.classIou.push_back(getOptionalNumber(iou));
        for (const Json& cell : fields.value("confusion", Json::array()))
            row.confusion.push_back({cell.at(0), cell.at(1), cell.at(2), cell.at(3)});
        row.isBest = fields.value("best", false);
        return row;
    } catch (const Json::exception&) {
        return std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

std::unique_ptr<QLockFile> makeRunLockFile(const RunDirectory& run) {
    auto lock = std::make_unique<QLockFile>(toQString(run.lockFile()));
    lock->setStaleLockTime(0);  // A run may last for days, so the lock is stale only if its process is dead.
    return lock;
}

}  // namespace

RunStatus readRunStatus(const RunDirectory& run) {
    return readVersionedJson(run.statusFile(), {.maxVersion = runStatusVersion}, [](const Json& fields) -> RunStatus {
        return {.state = fields.at("state"),
                .message = parseMessageKeys(fields),
                .arguments = fields.at("arguments"),
                .classes = fields.at("classes"),
                .validationImages = fields.at("validation_images"),
                .progress = fields.at("progress"),
                .secondsLeft = fields.at("seconds_left"),
                .bestStep = fields.at("best_step"),
                .bestMeanIou = getOptionalNumber(fields, "best_mean_iou"),
                .startMeanIou = getOptionalNumber(fields, "start_mean_iou"),
                .score = fields.contains("score") ? std::optional(parseRunScore(fields.at("score"))) : std::nullopt};
    });
}

void writeRunStatus(const RunDirectory& run, const RunStatus& status) {
    Json fields{{"version", runStatusVersion},
                {"state", status.state},
                {"arguments", status.arguments},
                {"classes", status.classes},
                {"validation_images", status.validationImages},
                {"progress", status.progress},
                {"seconds_left", status.secondsLeft},
                {"best_step", status.bestStep},
                {"best_mean_iou", toNullableJson(status.bestMeanIou)},
                {"start_mean_iou", toNullableJson(status.startMeanIou)}};
    if (status.score) fields["score"] = serializeRunScore(*status.score);
    writeMessageKeys(fields, status.message);
    writeAtomically(run.statusFile(), serializeJson(fields, 1));
}

bool isRunLocked(const RunDirectory& run) {
    if (!std::filesystem::exists(run.lockFile())) return false;
    const auto lock = makeRunLockFile(run);
    return !lock->tryLock(0) && lock->error() == QLockFile::LockFailedError;
}

std::shared_ptr<void> lockRun(const RunDirectory& run) {
    std::error_code error;
    std::filesystem::create_directories(run.root, error);
    if (error) throw Error(run.root, i18n::tr("the directory cannot be created: {}", error.message()));
    auto lock = makeRunLockFile(run);
    // A lock holder on another host cannot be checked for liveness, as when a cluster restarts a killed job on another
    // node. If run.json is older than staleTimeout, let Qt take over the lock; it does so only if no process holds the
    // native file lock.
    constexpr std::chrono::minutes staleTimeout(1);
    const auto lastStatusTime = std::filesystem::last_write_time(run.statusFile(), error);
    if (!error && std::filesystem::file_time_type::clock::now() - lastStatusTime > staleTimeout)
        lock->setStaleLockTime(staleTimeout);
    // The 500 ms timeout covers a GUI process that briefly takes the lock in isRunLocked.
    if (lock->tryLock(500)) return lock;
    if (lock->error() == QLockFile::LockFailedError)
        throw Error(run.root, i18n::tr("another trainer is using this run"));
    throwWriteError(run.root, getLastError());  // QLockFile does not report the cause.
}

MetricsWriter::MetricsWriter(const RunDirectory& run, std::optional<std::int64_t> lastStep) : file_(run.metricsFile()) {
    std::string retainedLines;
    for (const MetricRow& row : MetricsReader(run).readNewRows().rows) {
        if (lastStep && row.step <= *lastStep) retainedLines += serializeMetricRow(row);
    }
    writeAtomically(file_, retainedLines);
    stream_.open(file_, std::ios::app | std::ios::binary);
}

void MetricsWriter::append(const MetricRow& row) {
    if (!(stream_ << serializeMetricRow(row) << std::flush)) throwWriteError(file_, getLastError());
}

MetricsReader::Update MetricsReader::readNewRows() {
    Update update;
    std::ifstream stream(file_, std::ios::binary);
    std::string line;
    if (offset_ > 0) {
        // Lines are unique by their `seconds` field, so the last line read is at the same offset only if the file was
        // not truncated.
        stream.seekg(offset_ - std::ssize(lastLine_) - 1);
        update.wasTruncated = !std::getline(stream, line) || line != lastLine_;
        if (update.wasTruncated) offset_ = 0;
        stream.clear();
        stream.seekg(offset_);
    }
    while (std::getline(stream, line) && !stream.eof()) {
        offset_ += std::ssize(line) + 1;
        lastLine_ = line;
        if (auto row = parseMetricRow(line)) update.rows.push_back(std::move(*row));
    }
    return update;
}

}  // namespace dn
