#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QLabel>
#include <QSlider>
#include <QSpinBox>
#include <QTreeWidget>

#include "tests/support/suite.h"
#include "tests/ui/features/inspector/stage_view_fixture.h"
#include "ui/features/inspector/box_table_model.h"
#include "ui/features/inspector/image_strip.h"

using namespace dn;
using namespace dn::test;
using namespace dn::ui;

/// Each test starts in the aggregate view with two boxes: those of the red and the green object.
class InspectorTest : public QObject {
    Q_OBJECT

    std::unique_ptr<StageViewFixture> fixture_;

    QTreeView& table() const { return fixture_->getChild<QTreeView>("box-table"); }
    QString getCellText(int row, int column) const { return table().model()->index(row, column).data().toString(); }
    const std::vector<ImageStrip::Tile>& tiles() const {
        return fixture_->getChild<ImageStrip>("box-activations").tiles();
    }

    std::vector<bool> waitForOverlayFlags() const {
        fixture_->waitForInference();
        return fixture_->getOverlayFlags();
    }

    void clickRow(int row, int column) const {
        QTest::mouseClick(table().viewport(), Qt::LeftButton, {},
                          table().visualRect(table().model()->index(row, column)).center());
    }

private slots:
    void init() {
        fixture_ = std::make_unique<StageViewFixture>();
        fixture_->openProject();
        new QAbstractItemModelTester(&fixture_->getChild<BoxTableModel>(), &fixture_->window());
        fixture_->getChild<QSpinBox>("boxes").setValue(2);
        fixture_->pressKey(Qt::Key_I, Qt::ControlModifier);
        fixture_->showView(Qt::Key_F4);
        QTRY_COMPARE(table().model()->rowCount(), 2);
    }

    void cleanup() { fixture_.reset(); }

    void tableDescribesEachBox() {
        QStringList row;
        for (int column = 0; column < BoxTableModel::numColumns; ++column) row << getCellText(1, column);
        // A box wins every pixel of its crop (48 × 48 here) that no other box covers.
        QCOMPARE(row, (QStringList{"2", "0.50", "40×30", "green", "1.00", "2304", ""}));
        fixture_->drawBox({100, 20, 120, 50});
        QTRY_VERIFY(std::abs(getCellText(1, BoxTableModel::iouColumn).toDouble() - 0.5) < 0.03);
        QCOMPARE(getCellText(0, BoxTableModel::iouColumn), "");
    }

    void sortedTableSharesSelectionWithCanvas() {
        table().sortByColumn(BoxTableModel::sizeColumn, Qt::AscendingOrder);
        QCOMPARE(getCellText(0, BoxTableModel::rankColumn), "2");
        clickRow(0, BoxTableModel::sizeColumn);
        fixture_->showView(Qt::Key_F3);
        QCOMPARE(fixture_->getOverlayFlags(), (std::vector{false, true, false}));
        fixture_->click(StageViewFixture::redPixel);
        QCOMPARE(table().currentIndex().row(), 1);
        QCOMPARE(fixture_->getOverlayFlags(), (std::vector{true, false, false}));
    }

    void selectedBoxShowsLayerActivations() {
        clickRow(1, BoxTableModel::sizeColumn);
        QTRY_VERIFY(!tiles().empty() && tiles().front().caption == "Crop 2");
        QStringList captions;
        for (const auto& tile : tiles()) captions << tile.caption;
        QCOMPARE(captions, (QStringList{"Crop 2", "deconv14", "deconv28", "deconv56", "green", "Mask"}));
        const auto getCenterColor = [this](int tileIndex) {
            return tiles()[tileIndex].image.pixelColor(tiles()[tileIndex].image.rect().center());
        };
        QCOMPARE(getCenterColor(0), QColor(fakeGreen.r, fakeGreen.g, fakeGreen.b));
        QVERIFY(getCenterColor(4).lightness() > 180);
        fixture_->getChild<QComboBox>("heat-class").setCurrentText("blue");
        QVERIFY(getCenterColor(4).lightness() < 20);
        QVERIFY(fixture_->getChild<ImageStrip>("box-activations").renderContactSheet().width() > 1000);

        QTest::mouseClick(&fixture_->getChild<QWidget>("accept-box"), Qt::LeftButton);
        QCOMPARE(std::ranges::count(fixture_->document().labels().classes.pixels(), 2), fakeGreenBox.area());
    }

    void clickShowsPerBoxVotes() {
        fixture_->getChild<QSpinBox>("boxes").setValue(4);
        fixture_->waitForInference();
        fixture_->click(StageViewFixture::greenPixel, Qt::RightButton);
        fixture_->waitForInference();
        fixture_->click(StageViewFixture::greenPixel);
        const auto& votes = fixture_->getChild<QTreeWidget>("votes");
        QCOMPARE(votes.topLevelItemCount(), 2);
        QCOMPARE(votes.topLevelItem(0)->text(1), "green");
        QCOMPARE(fixture_->getChild<QLabel>("verdict").text(), "At 120, 40 box 4 wins, for green.");
        QCOMPARE(fixture_->inspection().selectedBox()->id, 3);
    }

    void disablesBoxWithoutRescoring() {
        const int initialScoredCount = fixture_->model().calls().scoredBoxCount;
        table().setCurrentIndex(table().model()->index(0, BoxTableModel::rankColumn));
        QTest::keyClick(&table(), Qt::Key_Space);
        QCOMPARE(waitForOverlayFlags(), (std::vector{false, true, false}));
        QTRY_COMPARE(getCellText(0, BoxTableModel::pixelsWonColumn), "0");
        fixture_->click(StageViewFixture::redPixel, Qt::RightButton);
        QCOMPARE(waitForOverlayFlags(), (std::vector{true, true, false}));
        QCOMPARE(fixture_->model().calls().scoredBoxCount.load(), initialScoredCount);
    }

    void boxesAreMovedResizedAddedAndReset() {
        fixture_->click(StageViewFixture::greenPixel);
        fixture_->drag({{120, 35}, {100, 60}, {72, 92}});
        QCOMPARE(waitForOverlayFlags(), (std::vector{true, false, true}));
        QCOMPARE(fixture_->inspection().selectedBox()->box, fakeGreenBox.translated(-48, 57));
        fixture_->drag({{92, 107}, {102, 112}});
        fixture_->waitForInference();
        QCOMPARE(fixture_->inspection().selectedBox()->box, (Box{52, 77, 102, 112}));
        fixture_->drag({{140, 50}, {100, 20}});
        QCOMPARE(waitForOverlayFlags(), (std::vector{true, true, true}));
        QTRY_COMPARE(getCellText(2, BoxTableModel::rankColumn), "+1");
        QCOMPARE(table().currentIndex().row(), 2);
        QTest::mouseClick(&fixture_->getChild<QWidget>("reset-boxes"), Qt::LeftButton);
        QCOMPARE(waitForOverlayFlags(), (std::vector{true, true, false}));
    }

    void sliderAddsBoxesInDescendingSize() {
        auto& slider = fixture_->getChild<QSlider>("largest-boxes");
        QTest::keyClick(&slider, Qt::Key_Home);
        QCOMPARE(waitForOverlayFlags(), (std::vector{false, false, false}));
        QTest::keyClick(&slider, Qt::Key_Right);
        QCOMPARE(waitForOverlayFlags(), (std::vector{true, false, false}));
        fixture_->pressKey(Qt::Key_D);
        fixture_->waitForImage("2.png");
        QCOMPARE(waitForOverlayFlags(), (std::vector{true, true, false}));
    }
};

DN_TEST(InspectorTest);
#include "inspector_test.moc"
