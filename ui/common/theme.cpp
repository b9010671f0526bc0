#include "ui/common/theme.h"

#include <QApplication>
#include <QBuffer>
#include <QFile>
#include <QIconEngine>
#include <QImageReader>
#include <QPainter>
#include <QPalette>
#include <QPixmapCache>
#include <QRegularExpression>
#include <QSettings>

namespace dn::ui {
namespace {

/// The style sheet, icons and palette use dark-theme colors. Unless `dark`, replaces each with its light-theme
/// equivalent.
QString substituteThemeColors(QString text, bool dark) {
    static const QHash<QString, QString> lightColorByDarkColor{
        {"#1e2024", "#ffffff"}, {"#24262b", "#f5f6f8"}, {"#27292e", "#eff0f3"}, {"#383b42", "#e2e4e9"},
        {"#3a3d45", "#dcdfe5"}, {"#3d4048", "#c9cdd4"}, {"#464a53", "#d2d5dc"}, {"#4a4e57", "#b4b9c2"},
        {"#70757e", "#9a9fa8"}, {"#9aa0aa", "#5c626c"}, {"#a9aeb7", "#767c86"}, {"#d7dae0", "#33373e"},
        {"#e3e5e9", "#1c1e22"}, {"#fafbfc", "#10141a"}, {"#2f62ad", "#b5d2fb"}, {"#3a74c9", "#9cc2f8"},
        {"#7db4ff", "#1558b8"}, {"#25432f", "#cdebd7"}, {"#2e573c", "#b5e2c4"}, {"#5fd38d", "#14763c"},
        {"#f2b84b", "#9a5f00"}, {"#5c2a28", "#fbd5d1"}};
    static const QRegularExpression colorPattern("#[0-9a-f]{6}");
    if (dark) return text;
    for (const QRegularExpressionMatch& match : colorPattern.globalMatch(QString(text))) {
        text.replace(match.capturedStart(), match.capturedLength(),
                     lightColorByDarkColor.value(match.captured(), match.captured()));
    }
    return text;
}

QString readResourceText(const QString& name) {
    QFile file(name);
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

class ThemedIconEngine : public QIconEngine {
public:
    explicit ThemedIconEngine(QString name) : name_(std::move(name)) {}

    QIconEngine* clone() const override { return new ThemedIconEngine(name_); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
        painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatioF(), mode, state));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State /*state*/) override {
        const int side = std::min(size.width(), size.height());
        const bool dark = isDarkTheme() || name_ == "application";
        const QString key =
            QString("icon %1 %2 %3 %4").arg(name_).arg(side).arg(int{dark}).arg(int{mode == QIcon::Disabled});
        QPixmap rendering;
        if (side < 1 || QPixmapCache::find(key, &rendering)) return rendering;
        QByteArray text = substituteThemeColors(readResourceText(":/icons/" + name_ + ".svg"), dark).toUtf8();
        QBuffer source(&text);
        QImageReader reader(&source, "svg");
        reader.setScaledSize({side, side});
        rendering = QPixmap(side, side);
        rendering.fill(Qt::transparent);
        {
            QPainter painter(&rendering);
            painter.setOpacity(mode == QIcon::Disabled ? 0.35 : 1);
            painter.drawImage(0, 0, reader.read());
        }
        QPixmapCache::insert(key, rendering);
        return rendering;
    }

private:
    QString name_;
};

}  // namespace

Theme getThemeSetting() { return static_cast<Theme>(std::clamp(QSettings().value("window/theme").toInt(), 0, 2)); }

void setThemeSetting(Theme theme) {
    QSettings().setValue("window/theme", static_cast<int>(theme));
    applyTheme();
}

bool isDarkTheme() { return QApplication::palette().color(QPalette::Window).lightness() < 128; }

void applyTheme() {
    qApp->setStyleSheet({});
    QApplication::setStyle("Fusion");
    // Qt 6.4 exposes the system theme only through the palette. Setting an empty palette restores the system's.
    QApplication::setPalette({});
    const bool dark = getThemeSetting() == Theme::system ? isDarkTheme() : getThemeSetting() == Theme::dark;
    const auto toThemeColor = [dark](const char* color) { return QColor(substituteThemeColors(color, dark)); };
    QPalette palette(toThemeColor("#383b42"), toThemeColor("#27292e"));
    const auto setRoleColor = [&](const char* color, std::initializer_list<QPalette::ColorRole> roles) {
        for (const QPalette::ColorRole role : roles) palette.setColor(role, toThemeColor(color));
    };
    setRoleColor("#e3e5e9", {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText});
    setRoleColor("#1e2024", {QPalette::Base, QPalette::ToolTipBase});
    setRoleColor("#24262b", {QPalette::AlternateBase});
    setRoleColor("#2f62ad", {QPalette::Highlight});
    setRoleColor("#fafbfc", {QPalette::HighlightedText});
    setRoleColor("#7db4ff", {QPalette::Link});
    setRoleColor("#9aa0aa", {QPalette::PlaceholderText});
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(QPalette::Disabled, role, toThemeColor("#70757e"));
    }
    QApplication::setPalette(palette);
    QApplication::setWindowIcon(QIcon(":/icons/application.svg"));
    qApp->setStyleSheet(substituteThemeColors(readResourceText(":/style.qss"), dark));
}

QIcon loadThemedIcon(const QString& name) { return name.isEmpty() ? QIcon() : QIcon(new ThemedIconEngine(name)); }

QColor getErrorColor() { return isDarkTheme() ? QColor(0xff8a80) : QColor(0xb3261e); }

QIcon makeSwatchIcon(const QColor& color) {
    const QString key = "swatch " + color.name();
    QPixmap rendering;
    if (!QPixmapCache::find(key, &rendering)) {
        rendering = QPixmap(32, 32);
        rendering.fill(Qt::transparent);
        QPainter painter(&rendering);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(QColor(150, 150, 150, 170), 2));
        painter.setBrush(color);
        painter.drawRoundedRect(3, 3, 26, 26, 6, 6);
        painter.end();
        QPixmapCache::insert(key, rendering);
    }
    QIcon result(rendering);
    result.addPixmap(rendering, QIcon::Selected);
    return result;
}

}  // namespace dn::ui
