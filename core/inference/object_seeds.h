#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/domain/dataset.h"
#include "core/domain/model.h"

namespace dn {

/// A box that may contain an object, with non-owning pointers to that object's mask or logits.
struct ObjectCandidate {
    Box box;
    float objectness = 0;
    const Mask* mask = nullptr;        ///< Covers `box`.
    const FloatMap* logits = nullptr;  ///< Covers makeSquareCrop(box); used if `mask` is null.
};

/// A region that certainly belongs to one object. `mask` covers `box`, at any resolution.
struct ObjectSeed {
    Box box;
    Mask mask;
    ClassId classId = 0;
    float objectness = 1;
    int group = 0;  ///< Seeds with the same nonzero value are parts of one object; see ObjectStitcher.
};

/// Selects the candidates that are distinct objects in `classes`, which covers `window`: each must consist mostly of
/// one class and mostly not overlap a higher-scoring candidate. The returned masks are disjoint.
std::vector<ObjectSeed> selectObjectSeeds(std::vector<ObjectCandidate> candidates, const LabelMap& classes,
                                          const Box& window, std::optional<ClassId> background);

/// Assigns object ids from 1 to `classes`, which covers `window` at image resolution. Seeds grow into the connected
/// pixels of their class, and each remaining component becomes an object unless it is a small fragment. Throws Error
/// above 65,535 objects.
ObjectMap assignObjectIds(const LabelMap& classes, const Box& window, std::span<const ObjectSeed> seeds,
                          const ModelInfo& info);

}  // namespace dn
