#include <QLabel>
#include <cerrno>
#include <cstring>

#include "tests/support/faults/storage_fault.h"
#include "tests/support/suite.h"
#include "tests/ui/main_window_fixture.h"

using namespace dn;
using namespace dn::test;

class SyncFailureTest : public QObject {
    Q_OBJECT

private slots:
    void windowStaysUnsavedAndNamesCause() {
        for (const SystemCall call : {SystemCall::syncFile, SystemCall::syncDirectory, SystemCall::close}) {
            MainWindowFixture fixture;
            fixture.startWithClasses();
            fixture.drawBox({10, 10, 40, 40});
            const Annotation before = fixture.waitForSavedAnnotation("1.png");
            {
                const StorageFault fault(fixture.imageDirectory(), call, EDQUOT);
                fixture.drawBox({50, 50, 80, 80});
                const auto* banner = fixture.window().findChild<QWidget*>("problemBanner");
                QTRY_VERIFY(banner->isVisible() &&
                            banner->findChild<QLabel*>()->text().contains(std::strerror(EDQUOT)));
                QCOMPARE(fixture.window().findChild<QLabel*>("saveState")->text(), "Not saved");
                QVERIFY(fixture.window().isWindowModified());
                QCOMPARE(Project(fixture.imageDirectory()).readAnnotation("1.png"), before);
            }
            QCOMPARE(fixture.waitForSavedLabels("1.png"), fixture.document().labels());
            QTRY_VERIFY(!fixture.window().isWindowModified());
        }
    }
};

DN_TEST(SyncFailureTest);
#include "sync_failure_test.moc"
