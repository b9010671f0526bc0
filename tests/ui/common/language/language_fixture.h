#pragma once

#include <QCoreApplication>
#include <QSettings>

#include "core/platform/qt_path.h"
#include "tests/support/paths.h"
#include "ui/common/language/language.h"

namespace dn::test {

/// Redirects QSettings to a temporary directory, then selects and applies `language`.
class LanguageFixture {
public:
    explicit LanguageFixture(const QString& language) {
        QCoreApplication::setOrganizationName("deconvnet-tests");
        QSettings::setDefaultFormat(QSettings::IniFormat);
        QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, toQString(settingsDirectory_.path()));
        setLanguage(language);
    }

    static void setLanguage(const QString& language) {
        ui::setLanguageSetting(language);
        ui::applyLanguage();
    }

private:
    TemporaryDirectory settingsDirectory_;
};

}  // namespace dn::test
