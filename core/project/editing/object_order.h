#pragma once

#include "core/project/editing/object_changes.h"

namespace dn {

enum class OrderDirection : std::uint8_t { down, up };

/// Puts `objects` above or beneath all others in `list`, and keeps their order among themselves.
LabelChange makeOrderToEndChange(const ObjectList& list, std::vector<ObjectPtr> objects, OrderDirection direction);

/// Moves `object` past the next object that it overlaps. Every other overlapping pair keeps its order.
LabelChange makeOrderStepChange(const ObjectList& list, const ObjectPtr& object, OrderDirection direction);

}  // namespace dn
