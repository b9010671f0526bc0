#include "ui/features/similar/feature_cache.h"

#include <ranges>

#include "ui/common/async_release.h"

namespace dn::ui {

FeatureCache::FeatureCache() {
    connect(&jobRunner_, &JobRunner::progressChanged, this, &FeatureCache::progressChanged);
    connect(&jobRunner_, &JobRunner::failed, this, [this](const QString& message) {
        emit failed(message);
        addEntry({nullptr, message});
    });
}

void FeatureCache::setTargets(const std::shared_ptr<const SimilarityModel>& model, FeatureScale scale,
                              std::vector<Target> targets) {
    if (model != model_ || scale != scale_) clear();
    model_ = model;
    scale_ = scale;
    targets_ = std::move(targets);
    computeNextTarget();
}

FeatureCache::Entry FeatureCache::findEntry(const std::string& name) const {
    const auto found = entries_.find(name);
    return found != entries_.end() ? found->second : Entry();
}

void FeatureCache::cancel() {
    jobRunner_.cancelJobs();
    runningName_.clear();
    targets_.clear();
    std::erase_if(entries_, [](const auto& entry) { return !entry.second.features; });
}

void FeatureCache::clear() {
    cancel();
    entries_.clear();
    model_.reset();
}

void FeatureCache::discardExcessTargets() {
    // Each target is assumed to be as large as the largest, so that none is computed only to be discarded.
    std::int64_t entryByteCount = 1;
    for (const Entry& entry : entries_ | std::views::values) {
        if (entry.features) entryByteCount = std::max(entryByteCount, entry.features->byteCount());
    }
    targets_.resize(std::min(std::ssize(targets_), std::max<std::ptrdiff_t>(2, maxByteCount / entryByteCount)));
    std::erase_if(entries_,
                  [this](const auto& entry) { return !std::ranges::contains(targets_, entry.first, &Target::name); });
}

void FeatureCache::computeNextTarget() {
    discardExcessTargets();
    const auto next =
        std::ranges::find_if(targets_, [this](const Target& target) { return !entries_.contains(target.name); });
    // Only the most urgent target interrupts another one.
    const bool isRunningTarget = std::ranges::contains(targets_, runningName_, &Target::name);
    if (isRunningTarget && (next != targets_.begin() || next->name == runningName_)) return;
    jobRunner_.cancelJobs();
    runningName_ = next != targets_.end() ? next->name : std::string();
    if (next == targets_.end()) return;
    jobRunner_.replaceJobs([this, model = model_, scale = scale_, loadImage = next->loadImage](const JobContext& job) {
        const auto owner = makeSharedWithAsyncRelease<std::shared_ptr<const ImageFeatures>>(
            model->computeFeatures(loadImage(), scale, job.task));
        job.postResult([this, owner] { addEntry({{owner, owner->get()}}); });
    });
}

void FeatureCache::addEntry(const Entry& entry) {
    entries_[std::exchange(runningName_, {})] = entry;
    computeNextTarget();
    emit entryAdded();
}

}  // namespace dn::ui
