#pragma once

#include <QAbstractListModel>
#include <QCache>
#include <QPixmap>
#include <deque>
#include <unordered_map>

#include "core/project/storage/project.h"
#include "ui/common/job_runner.h"

namespace dn::ui {

/// A project's image names in natural sort order ("2" before "10"). Built on a worker thread.
struct ImageIndex {
    std::vector<std::string> names;
    std::unordered_map<std::string, int> indexByName;

    static ImageIndex fromNames(std::vector<std::string> names);
};

/// The open images with their records, filtered and sorted. Thumbnails are decoded only for visible rows.
class ImageListModel : public QAbstractListModel {
    Q_OBJECT

public:
    /// The score orders sort by the scores of the stored predictions, highest first.
    enum class SortOrder : std::uint8_t { name, uncertainty, disagreement };

    struct ViewOptions {
        QString nameFilter;                     ///< Substring of the image name.
        std::vector<ImageStatus> statusFilter;  ///< Empty matches every status.
        SortOrder sortOrder = SortOrder::name;
        bool operator==(const ViewOptions&) const = default;
    };

    static constexpr int thumbnailSize = 128;

    void reset(std::filesystem::path directory, ImageIndex index);
    /// Sets the options for decoding thumbnails.
    void setDecodeOptions(const DecodeOptions& decodeOptions);
    /// Call applyFilterAndSort() afterwards.
    void setRecord(const std::string& name, const ImageRecord& record);
    void setRecords(const std::map<std::string, ImageRecord>& records);

    /// Does not filter again, so that rows do not disappear while the user works; applyFilterAndSort() does.
    void setStatus(const std::string& name, ImageStatus status, bool hasApprovedParts);
    /// Like setStatus(). If the list is sorted by a score, it also moves the image's row.
    void setPrediction(const std::string& name, const std::optional<PredictionScores>& scores);

    const ViewOptions& viewOptions() const { return viewOptions_; }
    void setViewOptions(const ViewOptions& viewOptions);
    void applyFilterAndSort();

    /// All image names, regardless of the filter.
    const std::vector<std::string>& names() const { return index_.names; }
    bool contains(const std::string& name) const { return index_.indexByName.contains(name); }
    ImageRecord record(const std::string& name) const;
    int countImages(ImageStatus status) const;

    const std::string& getName(int row) const { return index_.names[imageIndexByRow_[row]]; }
    /// Returns -1 if the image is unknown or filtered out.
    int findRow(const std::string& name) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    bool isSortedBefore(int imageIndex, int otherImageIndex) const;
    void moveToSortedRow(int imageIndex);
    void emitImageChanged(int imageIndex);
    void requestThumbnail(int imageIndex) const;
    void readNextThumbnail();

    std::filesystem::path directory_;
    DecodeOptions decodeOptions_;
    ImageIndex index_;
    std::vector<ImageRecord> records_;
    std::vector<int> imageIndexByRow_;
    std::vector<int> rowByImageIndex_;
    ViewOptions viewOptions_;
    QCache<int, QPixmap> thumbnails_{600};
    mutable std::deque<int> pendingThumbnails_;
    bool isReadingThumbnail_ = false;
    JobRunner jobRunner_;
};

}  // namespace dn::ui
