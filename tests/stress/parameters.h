#pragma once

#include <QString>

namespace dn::test {

/// Returns $DECONVNET_STRESS_<name> if set, otherwise `defaultValue`, which should be small enough for a regular test
/// run. docs/development/stress.md lists the names.
inline int getStressParameter(const char* name, int defaultValue) {
    bool isSet = false;
    const int value = qEnvironmentVariableIntValue(qPrintable(QString("DECONVNET_STRESS_") + name), &isSet);
    return isSet ? value : defaultValue;
}

inline unsigned getStressSeed() { return getStressParameter("SEED", 1); }

}  // namespace dn::test
