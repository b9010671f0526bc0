#include "core/io/metadata/tiff_description.h"
#include "tests/support/suite.h"

using namespace dn;

class OmeXmlTest : public QObject {
    Q_OBJECT

private slots:
    void parsesChannelLayout_data() {
        QTest::addColumn<QString>("description");
        QTest::addColumn<int>("sampleCount");
        QTest::addColumn<int>("pageStride");
        const auto makePixels = [](const char* order) {
            return QString(R"(<Pixels PhysicalSizeZ="9" DimensionOrder="%1" SizeC="2" SizeZ="3" SizeT="5"/>)")
                .arg(order);
        };
        const auto makeOme = [](const QString& content) -> QString {
            return "<OME><Image>" + content + "</Image></OME>";
        };
        QTest::newRow("XYCZT") << makeOme(makePixels("XYCZT")) << 2 << 1;
        QTest::newRow("XYZCT") << makeOme(makePixels("XYZCT")) << 2 << 3;
        QTest::newRow("XYTCZ") << makeOme(makePixels("XYTCZ")) << 2 << 5;
        QTest::newRow("XYZTC") << makeOme(makePixels("XYZTC")) << 2 << 15;
        QTest::newRow("two images") << makeOme(makePixels("XYZCT") + "</Image><Image>" + makePixels("XYTCZ")) << 2 << 3;
        QTest::newRow("namespace prefix") << makeOme(makePixels("XYZCT").replace("<", "<ome:")) << 2 << 3;
        QTest::newRow("single quotes") << makeOme(makePixels("XYZCT").replace('"', '\'')) << 2 << 3;
        QTest::newRow("comment") << makeOme(R"(<!-- SizeC="7" -->)" + makePixels("XYZCT")) << 2 << 3;
        QTest::newRow("unescaped ampersand")
            << makeOme("<Description>a & b</Description>" + makePixels("XYZCT")) << 2 << 3;
        QTest::newRow("truncated") << makeOme(makePixels("XYZCT")).chopped(9) << 2 << 3;
        QTest::newRow("out of range") << makeOme(R"(<Pixels DimensionOrder="XYZCT" SizeC="-2" SizeZ="2000000"/>)") << 1
                                      << 1'000'000;
        QTest::newRow("deep nesting") << QString("<OME>").repeated(100'000) << 1 << 1;
        QTest::newRow("not XML") << "3 < 4" << 1 << 1;
        QTest::newRow("empty") << "" << 1 << 1;
    }

    void parsesChannelLayout() {
        QFETCH(const QString, description);
        QFETCH(const int, sampleCount);
        QFETCH(const int, pageStride);
        const OmeChannelLayout layout = parseOmeChannelLayout(description.toStdString());
        QCOMPARE(layout.sampleCount, sampleCount);
        QCOMPARE(layout.pageStride, pageStride);
    }
};

DN_TEST(OmeXmlTest);
#include "ome_xml_test.moc"
