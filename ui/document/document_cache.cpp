#include "ui/document/document_cache.h"

#include <algorithm>

#include "ui/common/async_release.h"

namespace dn::ui {

Document* DocumentCache::find(const std::string& name) const {
    const auto found = documents_.find(name);
    return found == documents_.end() ? nullptr : found->second.get();
}

Document& DocumentCache::findOrCreate(const std::string& name, const LabelState& state) {
    auto& document = documents_[name];
    if (!document) {
        document = std::make_unique<Document>(name, state);
        emit created(document.get());
    }
    return *document;
}

void DocumentCache::load(const Project& project, const std::string& name, const DecodeOptions& decodeOptions) {
    if (name == loadingName_) return;
    jobRunner_.cancelJobs();
    loadingName_ = name;
    // Restore an edited image from its in-memory revision, which may be newer than the files on disk.
    const Document* existing = find(name);
    const auto cachedState = existing != nullptr ? std::optional(existing->labelState()) : std::nullopt;

    const auto storeContents = [this, project, name, decodeOptions](ImageContents& contents) {
        loadingName_.clear();
        Document& document = findOrCreate(name, contents.state);
        if (!contents.labelLoadError.isEmpty()) {
            document.undoStack().clear();
        } else if (document.revision().changes != contents.state.revision.changes) {
            return load(project, name, decodeOptions);  // A step of several images changed it meanwhile.
        }
        document.load(std::move(contents));
        emit loaded(&document);
    };
    jobRunner_.enqueueJob(
        [storeContents, project, name, decodeOptions, cachedState](const Task&) {
            const auto contents = makeSharedWithAsyncRelease<ImageContents>(
                ImageContents::read(project, name, decodeOptions, cachedState));
            return [storeContents, contents] { storeContents(*contents); };
        },
        [this, name](const QString& reason) {
            loadingName_.clear();
            emit failed(name, reason);
        });
}

void DocumentCache::unloadAllExcept(const std::vector<std::string>& names) {
    std::erase_if(documents_, [&names](const auto& entry) {
        if (std::ranges::contains(names, entry.first) || entry.second->hasQueuedEdits()) return false;
        const bool shouldKeepHistory =
            entry.second->undoStack().count() > 0 && entry.second->labelLoadError().isEmpty();
        entry.second->unload();
        return !shouldKeepHistory;
    });
}

void DocumentCache::unloadAll() {
    jobRunner_.cancelJobs();
    loadingName_.clear();
    unloadAllExcept({});
}

void DocumentCache::clear() {
    unloadAll();
    documents_.clear();
}

std::vector<Document*> DocumentCache::editedDocuments() const {
    std::vector<Document*> documents;
    for (const auto& entry : documents_) {
        if (entry.second->undoStack().count() > 0 || entry.second->hasQueuedEdits())
            documents.push_back(entry.second.get());
    }
    return documents;
}

}  // namespace dn::ui
