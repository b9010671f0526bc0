#pragma once

#include <unordered_map>

#include "core/project/labels/object_record.h"

namespace dn {

/// The objects of one image. Copying it copies no geometry.
class ObjectList {
public:
    std::size_t size() const { return indexById_.size(); }
    bool empty() const { return indexById_.empty(); }

    /// Both return null if there is no such object.
    ObjectPtr findById(RecordId id) const;
    const ObjectPtr& findByIndex(ObjectId index) const { return byIndex_[index < byIndex_.size() ? index : 0]; }

    /// Returns all objects, from bottom to top.
    std::vector<ObjectPtr> list() const;

    /// Returns the objects whose bounds intersect `box`, from bottom to top.
    std::vector<ObjectPtr> listInBox(const Box& box) const;

    /// Throws Error if the object's id or index is 0 or in use.
    void insert(ObjectPtr object);
    void erase(RecordId id);

    /// Exceeds every id that the list has ever held.
    RecordId nextId() const { return nextId_; }
    void reserveIds(RecordId nextId) { nextId_ = std::max(nextId_, nextId); }

    /// Compares the objects only.
    bool operator==(const ObjectList& other) const;

private:
    friend class ObjectAllocator;

    std::vector<ObjectPtr> byIndex_{nullptr};
    std::vector<Box> boundsByIndex_{Box{}};  ///< Contiguous, so that a query scans 65,535 objects in 0.1 ms.
    std::unordered_map<RecordId, ObjectId> indexById_;
    RecordId nextId_ = 1;
    int maxZOrder_ = 0;
};

/// Gives new objects an id, an index and a z-order that are free in a list. They need not be inserted between calls.
class ObjectAllocator {
public:
    explicit ObjectAllocator(const ObjectList& objects)
        : objects_(objects), nextId_(objects.nextId_), maxZOrder_(objects.maxZOrder_) {}

    /// Returns `object` with those three fields set, on top of all others. Throws Error above 65,535 objects.
    ObjectRecord allocate(ObjectRecord object);

    /// Returns a z-order above all others.
    int allocateZOrder() { return ++maxZOrder_; }

private:
    const ObjectList& objects_;
    RecordId nextId_;
    int maxZOrder_;
    int lastIndex_ = 0;
};

}  // namespace dn
