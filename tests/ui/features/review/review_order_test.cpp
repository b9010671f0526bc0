#include <QAbstractItemModelTester>

#include "tests/support/suite.h"
#include "tests/ui/main_window_fixture.h"
#include "ui/features/review/review_controller.h"

using namespace dn;

/// The review starts with stored predictions for 2.png and 3.png, while the more uncertain 1.png is being predicted.
class ReviewOrderTest : public QObject {
    Q_OBJECT

    std::unique_ptr<test::MainWindowFixture> fixture_;

    ui::ImageNavigator& getNavigator() const { return fixture_->workspace().navigator(); }

private slots:
    void init() {
        fixture_ = std::make_unique<test::MainWindowFixture>();
        const Project project(fixture_->imageDirectory());
        const LabelMap predicted(test::makeFakeScene().size());
        for (const char* name : {"2.png", "3.png"})
            project.writePrediction(name, {{"fake"}, fixture_->model().info().classes, {predicted}});
        fixture_->startWithClasses();
        new QAbstractItemModelTester(&getNavigator().images(), &fixture_->window());
        auto& review = *fixture_->window().findChild<ui::ReviewController*>();
        QTRY_COMPARE(review.queue().rowCount(), 2);
        fixture_->pressKey(Qt::Key_J);
        fixture_->waitForImage("2.png");
        fixture_->waitForPrediction();
        QCOMPARE(getNavigator().images().findRow("1.png"), 2);

        // The images are equal, so they end up in the order of their names.
        fixture_->triggerCommand("review.predict");
        QTRY_VERIFY(!review.predictionJobs().isBusy());
        for (int row = 0; row < 3; ++row)
            QCOMPARE(getNavigator().images().getName(row), review.queue().items()[row].name);
        QCOMPARE(getNavigator().images().findRow("1.png"), 0);
        QCOMPARE(getNavigator().currentImageName(), "2.png");
    }

    void cleanup() { fixture_.reset(); }

    void nextOpensItemThatArrivedAbove() {
        for (const char* expected : {"1.png", "3.png", "1.png", "2.png"}) {
            fixture_->pressKey(Qt::Key_J);
            QCOMPARE(getNavigator().currentImageName(), expected);
        }
    }

    void approvingAdvancesToItemThatArrivedAbove() {
        fixture_->drawBox(test::fakeRedBox);
        fixture_->pressKey(Qt::Key_S);
        QCOMPARE(getNavigator().currentImageName(), "1.png");
    }
};

DN_TEST(ReviewOrderTest);
#include "review_order_test.moc"
