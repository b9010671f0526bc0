#include "ui/document/image_list_model.h"

#include <QImage>
#include <QTimer>
#include <algorithm>
#include <cctype>

#include "core/io/image_file.h"
#include "ui/common/formatting.h"
#include "ui/document/image_conversion.h"

namespace dn::ui {
namespace {

constexpr std::size_t maxPendingThumbnails = 40;

/// Returns a key for natural sorting: ASCII letters are lowercased, and each number is prefixed with its length.
std::string makeNaturalSortKey(std::string_view name) {
    constexpr std::string_view digits = "0123456789";
    std::string key;
    while (!name.empty()) {
        std::string_view number = name.substr(0, name.find_first_not_of(digits));
        if (number.empty()) {
            const auto character = static_cast<unsigned char>(name.front());
            key += static_cast<char>(character < 128 ? std::tolower(character) : character);
            name.remove_prefix(1);
            continue;
        }
        name.remove_prefix(number.size());
        number.remove_prefix(std::min(number.find_first_not_of('0'), number.size()));
        key.append({'0', static_cast<char>(number.size())}).append(number);
    }
    return key;
}

}  // namespace

ImageIndex ImageIndex::fromNames(std::vector<std::string> names) {
    std::vector<std::pair<std::string, std::string>> keyedNames;
    keyedNames.reserve(names.size());
    for (std::string& name : names) {
        std::string key = makeNaturalSortKey(name);
        keyedNames.emplace_back(std::move(key), std::move(name));
    }
    if (!std::ranges::is_sorted(keyedNames)) std::ranges::sort(keyedNames);
    ImageIndex index;
    index.indexByName.reserve(keyedNames.size());
    for (auto& entry : keyedNames) {
        if (index.indexByName.emplace(entry.second, index.names.size()).second)
            index.names.push_back(std::move(entry.second));
    }
    return index;
}

void ImageListModel::reset(std::filesystem::path directory, ImageIndex index) {
    beginResetModel();
    jobRunner_.cancelJobs();
    isReadingThumbnail_ = false;
    pendingThumbnails_.clear();
    thumbnails_.clear();
    imageIndexByRow_.clear();
    directory_ = std::move(directory);
    index_ = std::move(index);
    records_.assign(index_.names.size(), {});
    rowByImageIndex_.assign(index_.names.size(), -1);
    viewOptions_ = {};
    endResetModel();
    applyFilterAndSort();
}

void ImageListModel::setDecodeOptions(const DecodeOptions& decodeOptions) {
    if (std::exchange(decodeOptions_, decodeOptions) == decodeOptions) return;
    jobRunner_.cancelJobs();
    isReadingThumbnail_ = false;
    pendingThumbnails_.clear();
    thumbnails_.clear();
    if (rowCount() > 0) emit dataChanged(index(0), index(rowCount() - 1));
}

void ImageListModel::setRecords(const std::map<std::string, ImageRecord>& records) {
    records_.assign(index_.names.size(), {});
    for (const auto& [name, record] : records) {
        if (const auto found = index_.indexByName.find(name); found != index_.indexByName.end())
            records_[found->second] = record;
    }
    applyFilterAndSort();
}

void ImageListModel::setRecord(const std::string& name, const ImageRecord& record) {
    if (contains(name)) records_[index_.indexByName.at(name)] = record;
}

void ImageListModel::setStatus(const std::string& name, ImageStatus status, bool hasApprovedParts) {
    const auto found = index_.indexByName.find(name);
    if (found == index_.indexByName.end()) return;
    ImageRecord& record = records_[found->second];
    const ImageStatus unlabeledStatus = record.prediction ? ImageStatus::predicted : ImageStatus::untouched;
    record.status = isLabeled(status) ? status : unlabeledStatus;
    record.hasApprovedBoxes = hasApprovedParts;
    emitImageChanged(found->second);
}

void ImageListModel::setPrediction(const std::string& name, const std::optional<PredictionScores>& scores) {
    if (!contains(name)) return;
    ImageRecord& record = records_[index_.indexByName.at(name)];
    record.prediction = scores;
    setStatus(name, record.status, record.hasApprovedBoxes);
    moveToSortedRow(index_.indexByName.at(name));
}

bool ImageListModel::isSortedBefore(int imageIndex, int otherImageIndex) const {
    const auto getScore = [this](int index) {
        const auto& scores = records_[index].prediction;
        if (!scores || viewOptions_.sortOrder == SortOrder::name) return -1.0;
        return viewOptions_.sortOrder == SortOrder::uncertainty ? scores->uncertainty : scores->disagreement;
    };
    return std::pair(-getScore(imageIndex), imageIndex) < std::pair(-getScore(otherImageIndex), otherImageIndex);
}

void ImageListModel::moveToSortedRow(int imageIndex) {
    const int oldRow = rowByImageIndex_[imageIndex];
    if (oldRow < 0 || viewOptions_.sortOrder == SortOrder::name) return;
    const auto newRow = static_cast<int>(
        std::ranges::count_if(imageIndexByRow_, [&](int other) { return isSortedBefore(other, imageIndex); }));
    if (newRow == oldRow) return;
    beginMoveRows({}, oldRow, oldRow, {}, newRow > oldRow ? newRow + 1 : newRow);
    imageIndexByRow_.erase(imageIndexByRow_.begin() + oldRow);
    imageIndexByRow_.insert(imageIndexByRow_.begin() + newRow, imageIndex);
    for (int row = std::min(oldRow, newRow); row <= std::max(oldRow, newRow); ++row)
        rowByImageIndex_[imageIndexByRow_[row]] = row;
    endMoveRows();
}

void ImageListModel::setViewOptions(const ViewOptions& viewOptions) {
    if (std::exchange(viewOptions_, viewOptions) != viewOptions) applyFilterAndSort();
}

void ImageListModel::applyFilterAndSort() {
    beginResetModel();
    imageIndexByRow_.clear();
    for (int imageIndex = 0; imageIndex < std::ssize(records_); ++imageIndex) {
        if (!viewOptions_.statusFilter.empty() &&
            !std::ranges::contains(viewOptions_.statusFilter, records_[imageIndex].status))
            continue;
        if (viewOptions_.nameFilter.isEmpty() ||
            QString::fromStdString(index_.names[imageIndex]).contains(viewOptions_.nameFilter, Qt::CaseInsensitive)) {
            imageIndexByRow_.push_back(imageIndex);
        }
    }
    if (viewOptions_.sortOrder != SortOrder::name)
        std::ranges::sort(imageIndexByRow_, [this](int first, int second) { return isSortedBefore(first, second); });
    std::ranges::fill(rowByImageIndex_, -1);
    for (int row = 0; row < std::ssize(imageIndexByRow_); ++row) rowByImageIndex_[imageIndexByRow_[row]] = row;
    endResetModel();
}

ImageRecord ImageListModel::record(const std::string& name) const {
    return contains(name) ? records_[index_.indexByName.at(name)] : ImageRecord{};
}

int ImageListModel::countImages(ImageStatus status) const {
    return static_cast<int>(std::ranges::count(records_, status, &ImageRecord::status));
}

int ImageListModel::findRow(const std::string& name) const {
    return contains(name) ? rowByImageIndex_[index_.indexByName.at(name)] : -1;
}

int ImageListModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(imageIndexByRow_.size());
}

QVariant ImageListModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const int imageIndex = imageIndexByRow_[index.row()];
    if (role == Qt::DisplayRole) return QString::fromStdString(index_.names[imageIndex]);
    if (role == Qt::ToolTipRole) return escapeToolTip(QString::fromStdString(index_.names[imageIndex]));
    if (role != Qt::DecorationRole) return {};
    if (const QPixmap* thumbnail = thumbnails_.object(imageIndex)) return *thumbnail;
    requestThumbnail(imageIndex);
    return {};
}

void ImageListModel::emitImageChanged(int imageIndex) {
    const QModelIndex modelIndex = index(rowByImageIndex_[imageIndex]);
    if (modelIndex.isValid()) emit dataChanged(modelIndex, modelIndex);
}

void ImageListModel::requestThumbnail(int imageIndex) const {
    if (std::ranges::contains(pendingThumbnails_, imageIndex)) return;
    pendingThumbnails_.push_back(imageIndex);
    if (pendingThumbnails_.size() > maxPendingThumbnails) pendingThumbnails_.pop_front();
    QTimer::singleShot(0, this, &ImageListModel::readNextThumbnail);
}

void ImageListModel::readNextThumbnail() {
    std::erase_if(pendingThumbnails_, [this](int imageIndex) { return thumbnails_.contains(imageIndex); });
    if (isReadingThumbnail_ || pendingThumbnails_.empty()) return;
    isReadingThumbnail_ = true;
    const int imageIndex = pendingThumbnails_.front();
    const auto storeThumbnail = [this, imageIndex](const QImage& image) {
        thumbnails_.insert(imageIndex, new QPixmap(QPixmap::fromImage(image)));
        isReadingThumbnail_ = false;
        emitImageChanged(imageIndex);
        readNextThumbnail();
    };
    jobRunner_.enqueueJob(
        [storeThumbnail, file = directory_ / index_.names[imageIndex], decodeOptions = decodeOptions_](const Task&) {
            return [storeThumbnail, image = toQImage(readThumbnail(file, thumbnailSize, decodeOptions))] {
                storeThumbnail(image);
            };
        },
        [storeThumbnail](const QString&) { storeThumbnail({}); });
}

}  // namespace dn::ui
