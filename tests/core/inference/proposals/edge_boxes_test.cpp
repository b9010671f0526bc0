#include "core/inference/proposals/edge_boxes.h"

#include <QCoreApplication>

#include "core/datasets/open_dataset.h"
#include "core/image/objects.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

using namespace dn;

namespace {

double computeMaxIou(const std::vector<Proposal>& proposals, const Box& box) {
    double maxIou = 0;
    for (const Proposal& proposal : proposals) maxIou = std::max(maxIou, computeIou(proposal.box, box));
    return maxIou;
}

}  // namespace

class EdgeBoxesTest : public QObject {
    Q_OBJECT

private slots:
    void findsObjectThatDiffersOnlyInHue() {
        Image image({1200, 900}, {200, 90, 90});
        const Box object{700, 300, 1000, 520};
        image.paste(Image(object.size(), {70, 150, 110}), {object.x0, object.y0});
        image.paste(Image({200, 200}, {0, 0, 0}), {100, 100});
        const Box window{500, 100, 1200, 800};
        const auto proposals = computeEdgeBoxes(image, window, 5);
        QVERIFY(!proposals.empty() && proposals.size() <= 5);
        QVERIFY(computeIou(proposals.front().box, object) > 0.8);
        QVERIFY(std::ranges::is_sorted(proposals, std::greater{}, &Proposal::objectness));
        for (const Proposal& proposal : proposals) QCOMPARE(intersect(proposal.box, window), proposal.box);
    }

    void returnsNoProposalsForBlankOrTinyImages() {
        for (const Size size : {Size{200, 100}, Size{1, 1}, Size{3000, 2}, Size{16, 16}}) {
            QVERIFY(computeEdgeBoxes(Image(size, {9, 9, 9}), Box::fromSize(size), 50).empty());
        }
    }

    void reachesMinimumRecallOnVoc() {
        DN_NEEDS(test::getPublicDataPath("voc"));
        const Dataset voc = openDataset(test::getPublicDataPath("voc"), "train", {});
        int objectCount = 0;
        int recalledCount = 0;
        for (const Sample& sample : std::span(voc.samples).first(20)) {
            const Image image = sample.readImage();
            const auto proposals = computeEdgeBoxes(image, image.bounds(), 50);
            for (const ObjectInfo& object : listObjects(sample.readLabels())) {
                ++objectCount;
                recalledCount += computeMaxIou(proposals, object.box) >= 0.5 ? 1 : 0;
            }
        }
        qInfo() << recalledCount << "of" << objectCount;
        QVERIFY(recalledCount > 0.35 * objectCount);
    }
};

DN_TEST(EdgeBoxesTest);
#include "edge_boxes_test.moc"
