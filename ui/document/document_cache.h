#pragma once

#include <QObject>
#include <map>

#include "ui/common/job_runner.h"
#include "ui/document/document.h"

namespace dn::ui {

/// A project's documents. Loads them in the background, and keeps the pixels of a few and the undo history of all.
class DocumentCache : public QObject {
    Q_OBJECT

public:
    /// Returns null if the image is neither loaded nor edited.
    Document* find(const std::string& name) const;

    /// A new document has `state`, and is not loaded.
    Document& findOrCreate(const std::string& name, const LabelState& state);

    /// Loads asynchronously and emits `loaded` or `failed`, unless another image is requested first.
    void load(const Project& project, const std::string& name, const DecodeOptions& decodeOptions);

    /// Unloads every image that is not in `names` and has no queued edits.
    void unloadAllExcept(const std::vector<std::string>& names);

    /// Unloads all images and cancels the pending load.
    void unloadAll();
    void clear();

    std::vector<Document*> editedDocuments() const;

signals:
    /// Emitted once per document, before its first `loaded`.
    void created(dn::ui::Document* document);
    void loaded(dn::ui::Document* document);
    void failed(const std::string& name, const QString& reason);

private:
    std::map<std::string, std::unique_ptr<Document>> documents_;
    std::string loadingName_;
    /// Two threads, so that decoding a skipped image does not delay the requested one.
    JobRunner jobRunner_{2};
};

}  // namespace dn::ui
