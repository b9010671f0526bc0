#include "core/datasets/formats/sbd/mat_file.h"

#include <matio.h>

#include <cmath>
#include <memory>
#include <mutex>

#include "core/datasets/dataset_index.h"
#include "core/domain/tr.h"

namespace dn {
namespace {

using MatVariable = std::unique_ptr<matvar_t, decltype(&Mat_VarFree)>;

thread_local bool matioLoggedError = false;

/// Returns null if the variable is missing or the file is corrupt. matio only logs corruption and returns partial data.
MatVariable readMatVariable(const std::filesystem::path& file, const char* name) {
    // HDF5, which reads MAT v7.3 files, is not always built thread-safe.
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    Mat_LogInitFunc("deconvnet", [](int /*level*/, char* /*message*/) { matioLoggedError = true; });
    matioLoggedError = false;
    const std::unique_ptr<mat_t, decltype(&Mat_Close)> matFile(Mat_Open(file.string().c_str(), MAT_ACC_RDONLY),
                                                               Mat_Close);
    MatVariable variable(matFile ? Mat_VarRead(matFile.get(), name) : nullptr, Mat_VarFree);
    if (matioLoggedError) variable.reset();
    return variable;
}

/// MATLAB stores matrices in column-major order.
template <class Number>
LabelMap convertColumnMajorIds(const void* data, Size size, const std::filesystem::path& file) {
    const auto* next = static_cast<const Number*>(data);
    LabelMap ids(size);
    for (int x = 0; x < size.width; ++x) {
        for (int y = 0; y < size.height; ++y) {
            const double value = *next++;
            if (value < 0 || value > ignoreId || value != std::floor(value))
                throw Error(file, i18n::tr("the value {:.15g} is not an integer id from 0 to 255", value));
            ids.at(x, y) = static_cast<ClassId>(value);
        }
    }
    return ids;
}

}  // namespace

LabelMap readMatLabelMap(const std::filesystem::path& file, const char* variable, const char* field, Size size) {
    const MatVariable structure = readMatVariable(file, variable);
    const matvar_t* matrix = structure ? Mat_VarGetStructFieldByName(structure.get(), field, 0) : nullptr;
    if (matrix == nullptr || matrix->rank != 2 || matrix->data == nullptr || matrix->isComplex != 0)
        throw Error(file, i18n::tr("is corrupt, or not a MATLAB file with the matrix {}.{}", variable, field));
    requireSameSize(file, i18n::tr("its image"), {static_cast<int>(matrix->dims[1]), static_cast<int>(matrix->dims[0])},
                    size);
    if (matrix->class_type == MAT_C_UINT8) return convertColumnMajorIds<std::uint8_t>(matrix->data, size, file);
    if (matrix->class_type == MAT_C_DOUBLE) return convertColumnMajorIds<double>(matrix->data, size, file);
    throw Error(file, i18n::tr("{}.{} is neither uint8 nor double", variable, field));
}

}  // namespace dn
