#pragma once

#include <string>

#include "core/domain/class_table.h"

namespace dn {

// These return the PNG bytes that writeLabelMap, writeObjectMap and writeMask store.

std::string encodeLabelMap(const LabelMap& labels, const ClassTable& classes);
std::string encodeObjectMap(const ObjectMap& objects);
std::string encodeBinaryMask(Mask mask);
std::string encodeGrayscale(const Mask& levels);

}  // namespace dn
