#pragma once

#include <QString>

#include "core/domain/error.h"

namespace dn::test {

/// Returns the message of the Error that `function` throws, or an empty string if it does not throw.
template <class Function>
QString captureError(Function function) {
    try {
        function();
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

}  // namespace dn::test
