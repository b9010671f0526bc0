#include <QProcess>
#include <QRegularExpression>
#include <pugixml.hpp>

#include "tests/support/suite.h"
#include "tests/ui/common/language/language_fixture.h"

namespace dn::test {
namespace {

struct CatalogEntry {
    QString context;
    QString source;
    QStringList translations;
    bool finished = false;
};

std::vector<CatalogEntry> readCatalog(const QString& path) {
    pugi::xml_document catalog;
    catalog.load_file(qUtf8Printable(path));
    std::vector<CatalogEntry> entries;
    for (const pugi::xpath_node& messageNode : catalog.select_nodes("//message")) {
        const pugi::xml_node message = messageNode.node();
        QStringList translations;
        for (const pugi::xpath_node& text : message.select_nodes("translation//text()"))
            translations << text.node().value();
        entries.push_back({message.parent().child_value("name"), message.child_value("source"), translations,
                           message.child("translation").attribute("type").empty()});
    }
    return entries;
}

QSet<QString> readSourceTexts(const QString& path) {
    QSet<QString> sources;
    for (const CatalogEntry& entry : readCatalog(path)) sources << entry.context + ": " + entry.source;
    return sources;
}

/// Returns the tokens that a translation must preserve: Qt placeholders, fmt fields with their argument indices and
/// format specs, the mnemonic and file filters.
QStringList extractPlaceholders(const QString& text) {
    static const QRegularExpression placeholderPattern(R"(%L?[1-9nvm]|&\w|\*\.\w+|\{(\d*)(:[^}]*)?\})");
    QStringList placeholders;
    int nextArgumentIndex = 0;
    for (const QRegularExpressionMatch& match : placeholderPattern.globalMatch(text)) {
        if (!match.captured().startsWith('{')) {
            placeholders << match.captured().toLower();
        } else {
            placeholders << (match.capturedLength(1) > 0 ? match.captured(1) : QString::number(nextArgumentIndex++)) +
                                match.captured(2);
        }
    }
    placeholders.sort();
    return placeholders;
}

class CatalogTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() {
        QTest::addColumn<QString>("catalog");
        QVERIFY(ui::listLanguages().contains("zh_CN"));
        for (const QString& language : ui::listLanguages())
            QTest::newRow(qPrintable(language))
                << toQString(getSourceDirectory()) + "/translations/deconvnet_" + language + ".ts";
    }

    void matchesStringsExtractedFromSources() {
        QFETCH_GLOBAL(const QString, catalog);
        const TemporaryDirectory tempDirectory;
        const QString regeneratedPath = toQString(tempDirectory / toPath(catalog).filename());
        QProcess updateProcess;
        updateProcess.setEnvironment(QProcess::systemEnvironment() << "LUPDATE=" DECONVNET_LUPDATE);
        updateProcess.start(toQString(getSourceDirectory() / "translations/update"), {regeneratedPath});
        QVERIFY(updateProcess.waitForFinished(120'000));
        QVERIFY2(updateProcess.exitCode() == 0, updateProcess.readAllStandardOutput());

        const QSet<QString> expected = readSourceTexts(regeneratedPath);
        const QSet<QString> actual = readSourceTexts(catalog);
        QVERIFY(!expected.isEmpty());
        QVERIFY2(expected == actual, qUtf8Printable("Run translations/update, and translate.\nMissing:\n" +
                                                    (expected - actual).values().join('\n') + "\nObsolete:\n" +
                                                    (actual - expected).values().join('\n')));
    }

    void everyEntryIsFinishedAndPreservesPlaceholders() {
        QFETCH_GLOBAL(const QString, catalog);
        const std::vector<CatalogEntry> entries = readCatalog(catalog);
        QVERIFY(!entries.empty());
        QStringList invalidSources;
        for (const CatalogEntry& entry : entries) {
            const auto hasSamePlaceholders = [&](const QString& translation) {
                return extractPlaceholders(translation) == extractPlaceholders(entry.source);
            };
            if (!entry.finished || entry.translations.isEmpty() ||
                !std::ranges::all_of(entry.translations, hasSamePlaceholders))
                invalidSources << entry.source;
        }
        QVERIFY2(invalidSources.isEmpty(), qUtf8Printable(invalidSources.join('\n')));
    }
};

DN_TEST(CatalogTest);

}  // namespace
}  // namespace dn::test

#include "catalog_test.moc"
