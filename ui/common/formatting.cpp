#include "ui/common/formatting.h"

#include <QCoreApplication>
#include <QRegularExpression>
#include <array>

#include "ui/common/theme.h"

namespace dn::ui {

QString removeMnemonic(QString caption) {
    static const QRegularExpression mnemonic(R"(\(&\w\)|&)");
    return caption.remove(mnemonic);
}

QString formatImageStatus(ImageStatus status) {
    constexpr std::array texts{
        QT_TRANSLATE_NOOP("ImageStatus", "Untouched"), QT_TRANSLATE_NOOP("ImageStatus", "Predicted"),
        QT_TRANSLATE_NOOP("ImageStatus", "In progress"), QT_TRANSLATE_NOOP("ImageStatus", "Approved")};
    return QCoreApplication::translate("ImageStatus", texts.at(static_cast<std::size_t>(status)));
}

QColor getImageStatusColor(ImageStatus status) {
    constexpr std::array<QRgb, 4> darkThemeColors{0x9aa0aa, 0x6cb2ff, 0xf2b84b, 0x5fd38d};
    constexpr std::array<QRgb, 4> lightThemeColors{0x5c626c, 0x1558b8, 0x8a5500, 0x14763c};
    return {(isDarkTheme() ? darkThemeColors : lightThemeColors).at(static_cast<std::size_t>(status))};
}

}  // namespace dn::ui
