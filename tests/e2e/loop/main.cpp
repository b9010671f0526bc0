#include <QApplication>

#include "tests/support/suite.h"

DN_TEST_MAIN(QApplication)
