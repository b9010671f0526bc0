#pragma once

#include <filesystem>

#include "core/domain/class_table.h"

namespace dn::test {

/// Copies a directory, and makes the copy writable. Tests open only such copies.
void copyFixtures(const std::filesystem::path& source, const std::filesystem::path& destination);

/// The fraction of pixels with equal labels. LibTorch versions and CPUs round differently, so a few may differ.
double computeAgreement(const LabelMap& actual, const LabelMap& expected);

}  // namespace dn::test
