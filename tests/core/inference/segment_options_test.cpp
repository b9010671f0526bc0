#include "core/inference/segment.h"
#include "tests/support/suite.h"

namespace dn::test {
namespace {

class SegmentOptionsTest : public QObject {
    Q_OBJECT

private slots:
    /// `segment --resume` computes its digest from formatOptionValue.
    void enumOptionsFormatEachValueByItsName() {
        SegmentOptions options;
        QStringList flags;
        for (const Option& option : options.options()) {
            const auto* field = std::get_if<EnumField>(&option.value);
            if (field == nullptr) continue;
            for (const std::string& name : field->names()) {
                QVERIFY(field->setName(name));
                flags << QString::fromStdString(option.name + '=' + formatOptionValue(option));
            }
        }
        QCOMPARE(flags.join(' '),
                 "proposals=model proposals=edge-boxes aggregation=max aggregation=sum path=ensemble "
                 "path=boxes path=image ensemble=mean ensemble=product");
        QCOMPARE(options, (SegmentOptions{.proposals = ProposalSource::edgeBoxes,
                                          .aggregation = Aggregation::sum,
                                          .branch = Branch::image,
                                          .ensemble = EnsembleRule::product}));
    }

    void unknownNameLeavesValueUnchanged() {
        Branch branch = Branch::image;
        QVERIFY(!EnumField(&branch).setName("box"));
        QCOMPARE(branch, Branch::image);
    }
};

DN_TEST(SegmentOptionsTest);

}  // namespace
}  // namespace dn::test

#include "segment_options_test.moc"
