#pragma once

#include <QObject>
#include <map>

#include "core/domain/similarity.h"
#include "ui/common/job_runner.h"

namespace dn::ui {

/// Computes the features of a few images in the background, one at a time, and holds them within a memory budget.
class FeatureCache : public QObject {
    Q_OBJECT

public:
    struct Target {
        std::string name;
        std::function<std::shared_ptr<const Image>()> loadImage;  ///< Called on a worker thread; may throw.
    };

    /// At most one of the members is set; neither, if the image has not been processed.
    struct Entry {
        std::shared_ptr<const ImageFeatures> features;
        QString errorMessage;
    };

    /// The first two targets are exempt from it.
    static constexpr std::int64_t maxByteCount = 512'000'000;

    FeatureCache();

    /// Computes the features of `targets`, the most urgent first, and discards all others.
    void setTargets(const std::shared_ptr<const SimilarityModel>& model, FeatureScale scale,
                    std::vector<Target> targets);
    Entry findEntry(const std::string& name) const;

    /// Stops computing and forgets the errors, but keeps the features.
    void cancel();
    void clear();

    bool isBusy() const { return !runningName_.empty(); }

signals:
    /// An image has been processed, successfully or not.
    void entryAdded();
    void progressChanged(const QString& activity, qint64 done, qint64 total);
    void failed(const QString& message);

private:
    void discardExcessTargets();
    void computeNextTarget();
    void addEntry(const Entry& entry);

    std::shared_ptr<const SimilarityModel> model_;
    FeatureScale scale_;
    std::vector<Target> targets_;
    std::map<std::string, Entry> entries_;
    std::string runningName_;
    JobRunner jobRunner_;
};

}  // namespace dn::ui
