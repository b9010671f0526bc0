#include "core/platform/stored_json.h"

#include "core/domain/tr.h"

namespace dn {

void requireSupportedVersion(double version, int maxVersion) {
    if (version > maxVersion) {
        throw Error(i18n::tr("format version {:.15g} is newer than the supported version {}; update the program",
                             version, maxVersion));
    }
}

void requireFieldInRange(std::string_view field, double value, double minValue, double maxValue) {
    if (value < minValue || value > maxValue) {
        throw Error(
            i18n::tr("'{}' is {:.15g}, outside the range {:.15g} to {:.15g}", field, value, minValue, maxValue));
    }
}

void rethrowWithFileName(const std::filesystem::path& file) {
    try {
        throw;
    } catch (const nlohmann::json::exception& error) {
        throw Error(file, i18n::tr("missing or invalid JSON field: {:.200}", getJsonErrorCause(error)));
    } catch (const Error& error) {
        throw Error(file, error.message());
    }
}

}  // namespace dn
