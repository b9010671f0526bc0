#pragma once

#include <QObject>

#include "ui/document/document_cache.h"
#include "ui/document/image_list_model.h"
#include "ui/document/project_notices.h"
#include "ui/document/project_session.h"

namespace dn::ui {

struct ImageScan;

/// The open project's image list and the current image. It loads documents, and prefetches the next one.
class ImageNavigator : public QObject {
    Q_OBJECT

public:
    explicit ImageNavigator(ProjectSession& session);

    ImageListModel& images() { return images_; }

    const ProjectNotices& notices() const { return notices_; }

    /// The displayed document, or null.
    Document* document() const { return document_; }

    // See DocumentCache.
    Document* findDocument(const std::string& name) const { return documents_.find(name); }
    Document& findOrCreateDocument(const std::string& name, const LabelState& state) {
        return documents_.findOrCreate(name, state);
    }

    /// The documents with an undo history or queued edits. An image with queued edits stays loaded.
    std::vector<Document*> editedDocuments() const { return documents_.editedDocuments(); }

    /// The most recently requested image. The previous image stays displayed while it loads.
    const std::string& currentImageName() const { return currentImageName_; }
    bool isLoading() const { return isLoading_; }
    void showImage(const std::string& name);

    /// Moves `rowOffset` rows through the filtered and sorted list. Returns false if that row is out of range.
    bool advanceImage(int rowOffset);

    /// Call after Project::writePrediction.
    void notifyPredictionStored(const std::string& name, const PredictionScores& scores);

signals:
    void noticesChanged();
    void currentImageNameChanged();
    /// The last opportunity to finish an uncommitted edit of the current document.
    void aboutToLeaveDocument();
    void documentChanged();
    /// Emitted once per document, before it is displayed.
    void documentCreated(dn::ui::Document* document);
    /// The image that is likely to be shown next was decoded. Its document will hold the same pointer.
    void nextImageReady(const std::shared_ptr<const dn::Image>& image);

    // Signals forwarded from the current document.
    void labelsChanged(const dn::Box& box);
    void changeApplied(const dn::LabelChange& change);
    void revisionChanged();
    void predictionChanged();

    /// The labels of any image changed. A queued edit may be applied after the user has moved to another image.
    void imageRevisionChanged(const std::string& name);

    /// No image can be displayed; `reason` says why.
    void imageUnavailable(const QString& reason);
    void statusMessage(const QString& text);

private:
    friend class Workspace;

    /// Once the images are listed, shows `initialImageName`, or else the first image.
    void listImages(const std::string& initialImageName);
    /// Like listImages(), and shows the current image again.
    void relistImages();
    /// Discards all documents with their undo histories, and cancels the listing.
    void clearDocuments();
    void clearImages();

    void applyScan(ImageScan& scan, const std::string& initialImageName);
    void listRemainingPages(const std::vector<std::string>& files);
    void reportMultiPageFiles();
    void readRecords();
    /// Corrects `unverifiedRecords` for renamed and changed images, and finds the orphans.
    void verifyRecords(const std::shared_ptr<const std::map<std::string, ImageRecord>>& unverifiedRecords);
    void updateImageStatus(const Document& document);
    void applyMeasuredIntensity(const IntensityRanges& measuredIntensity);
    void scheduleDecodeOptionsUpdate();
    void applyDecodeOptions();
    void setDocument(Document* document);
    void connectDocument(Document* document);
    void onDocumentLoaded(Document* document);
    void prefetchNextImage(const std::string& previousName);

    ProjectSession& session_;
    DecodeOptions appliedDecodeOptions_;  ///< The options used by the image list and the loaded images.
    ImageListModel images_;
    DocumentCache documents_;
    Document* document_ = nullptr;
    std::string currentImageName_;
    bool isLoading_ = false;
    int navigationDirection_ = 1;
    ProjectNotices notices_;
    JobRunner jobRunner_;
    JobRunner scanRunner_;
    JobRunner verificationRunner_;  ///< Separate, since it may hash every labeled image.
};

}  // namespace dn::ui
