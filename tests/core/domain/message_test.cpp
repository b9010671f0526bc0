#include "core/domain/error.h"
#include "core/domain/tr.h"
#include "tests/support/suite.h"

namespace dn::test {
namespace {

class MessageTest : public QObject {
    Q_OBJECT

private slots:
    void formatsLikeStdFormat() {
        QCOMPARE(i18n::tr("{{{:.1f}}} {:.3} {}", 0.26, "abcdef", 7).text(),
                 std::format("{{{:.1f}}} {:.3} {}", 0.26, "abcdef", 7));
        QCOMPARE(i18n::tr("{1:.1f} {0}", 'a', 0.26).text(), "0.3 a");
    }

    void errorKeepsCodeFieldsAndFile() {
        const Error error("a.png", i18n::tr("has {} pages", 3));
        QCOMPARE(error.what(), "a.png: has 3 pages");
        const Message message = getErrorMessage(error);
        QCOMPARE(message.code(), "has {} pages");
        QCOMPARE(message.fields(), std::vector<Message>{"3"});
        QCOMPARE(message.file(), "a.png");
        QCOMPARE(Error("set.zip", message).what(), "set.zip: a.png: has 3 pages");
        QVERIFY(getErrorMessage(std::runtime_error("{}")).isLiteral());
    }

    void refersToFileByDataRatherThanText() {
        const Message cause = i18n::tr("the image is corrupt");
        QVERIFY(!cause.refersToFile("image"));
        QVERIFY(cause.withFile("data/image").refersToFile("image"));
        QVERIFY(i18n::tr("{}; delete it", cause.withFile("a.png")).refersToFile("a.png"));
        QVERIFY(i18n::tr("{} is too small", "sub/a.png").refersToFile("a.png"));
        QVERIFY(!i18n::tr("{} is too small", "data.png").refersToFile("a.png"));
    }

    void rendersStoredCodeThatDoesNotMatchItsFields() { QCOMPARE(Message::fromCode("{} {7} {", {"a"}).text(), "a  {"); }
};

DN_TEST(MessageTest);

}  // namespace
}  // namespace dn::test

#include "message_test.moc"
