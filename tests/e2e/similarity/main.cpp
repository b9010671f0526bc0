#include <QCoreApplication>

#include "tests/support/suite.h"

DN_TEST_MAIN(QCoreApplication)
