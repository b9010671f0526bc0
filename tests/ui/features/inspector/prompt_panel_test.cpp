#include <QApplication>

#include "tests/support/suite.h"
#include "tests/ui/prompt_model_fixture.h"
#include "ui/features/inspector/image_strip.h"

using namespace dn;
using namespace dn::test;

class PromptPanelTest : public QObject {
    Q_OBJECT

private slots:
    void showsCandidatesScoresAndRefinement() {
        PromptModelFixture fixture;
        fixture.promptModel->mutableInfo().benefitsFromRefinement = true;
        fixture.startWithModels();
        fixture.triggerCommand("stage.inspector");
        const auto* strip = fixture.window().findChild<ui::ImageStrip*>("prompt-masks");
        const auto listCaptions = [strip] {
            QStringList captions;
            for (const ui::ImageStrip::Tile& tile : strip->tiles()) captions << tile.caption;
            return captions;
        };
        QApplication::processEvents();
        fixture.click(PromptModelFixture::redPixel);
        QTRY_COMPARE(listCaptions(), (QStringList{"1: score 0.50", "2: score 0.90", "3: score 0.25",
                                                  "Before refinement", "After refinement"}));
        QVERIFY(fixture.getLabelText("prompt-summary").startsWith("Candidate 2 of 3"));
        const QImage wholeTile = strip->tiles()[1].image;
        fixture.pressKey(Qt::Key_Slash);
        QVERIFY(fixture.getLabelText("prompt-summary").startsWith("Candidate 3 of 3"));
        QTRY_VERIFY(strip->tiles()[1].image != wholeTile);

        fixture.waitForPrompt();
        fixture.pressKey(Qt::Key_Return);
        QTRY_COMPARE(strip->tiles().size(), 5U);
        fixture.pressKey(Qt::Key_D);
        QTRY_VERIFY(strip->tiles().empty());
        fixture.pressKey(Qt::Key_F2);
        QVERIFY(!strip->isVisible());
    }
};

DN_TEST(PromptPanelTest);
#include "prompt_panel_test.moc"
