#pragma once

#include <QProcess>

#include "core/domain/message.h"

namespace dn {

// Platform-specific process functions that QProcess lacks.

/// Makes `process` start with a lower scheduling priority, so that the GUI stays responsive.
void lowerPriority(QProcess& process);

/// Returns a sentence that describes the abnormal termination of `trainer`.
Message describeCrash(const QProcess& trainer);

}  // namespace dn
