#include <QtMath>
#include <opencv2/imgproc.hpp>
#include <random>

#include "core/image/mat.h"
#include "core/image/pyramid.h"
#include "tests/support/suite.h"
#include "ui/canvas/rendering/overlay.h"

using namespace dn;

class DisplayTest : public QObject {
    Q_OBJECT

    using Screen = Raster<std::uint32_t>;

    static RenderTarget makeRenderTarget(Screen& screen, double scale, double left, double top) {
        return {screen.data(), screen.width(), screen.bounds(), scale, left, top};
    }

    static std::shared_ptr<Image> makeSmoothNoise(Size size) {
        cv::Mat coarse(size.height / 40, size.width / 40, CV_8UC3);
        cv::RNG(1).fill(coarse, cv::RNG::UNIFORM, 0, 256);
        auto image = std::make_shared<Image>(size);
        cv::resize(coarse, asMat(*image), {size.width, size.height}, 0, 0, cv::INTER_CUBIC);
        return image;
    }

private slots:
    void imageRenderingMatchesOpenCvWarp() {
        const auto image = makeSmoothNoise({1031, 779});
        const ImagePyramid pyramid(image);
        for (const double scale : {0.25, 0.4, 0.8, 1.0, 2.7, 9.0}) {
            Screen screen({200, 150});
            const RenderTarget target = makeRenderTarget(screen, scale, 21, 13);
            pyramid.draw(target, {});
            const cv::Matx23d imageFromScreen(1 / scale, 0, target.toImageX(0) - 0.5, 0, 1 / scale,
                                              target.toImageY(0) - 0.5);
            cv::Mat expected;
            cv::warpAffine(asMat(*image), expected, imageFromScreen, {200, 150},
                           (scale > 4 ? cv::INTER_NEAREST : cv::INTER_LINEAR) | cv::WARP_INVERSE_MAP);
            cv::Mat actual;
            cv::cvtColor(cv::Mat(150, 200, CV_8UC4, screen.data()), actual, cv::COLOR_BGRA2RGB);
            QVERIFY(cv::norm(actual, expected, cv::NORM_INF) <= (scale == 1 || scale > 4 ? 0 : scale < 0.5 ? 5 : 2));
        }
    }

    void blendsTintAndStripesOnceOnLargeScreen() {
        const LabelMap ids({1001, 700}, 1);
        LabelMap upperLayer(ids.size());
        upperLayer.paste(LabelMap({203, 700}, 1), {301, 0});
        Overlay overlay{.ids = &ids, .imageBox = ids.bounds(), .upperLayer = &upperLayer, .isTransparentId = {true}};
        overlay.styles[1] = {{200, 100, 0}, 64, false, true};
        Screen screen(ids.size(), 0xff2850f0);
        drawOverlay(makeRenderTarget(screen, 1, 0, 0), overlay);
        Screen expected(ids.size(), 0xff2850f0);
        for (int y = 0; y < ids.height(); ++y) {
            for (int x = 0; x < ids.width(); ++x) {
                // Blended at 25% opacity.
                if (upperLayer.at(x, y) == 0 && (x + y) % 16 < 8) expected.at(x, y) = 0xff5055b4;
            }
        }
        QVERIFY(screen == expected);
    }

    void overlayMatchesReferenceInPartialRedraws() {
        std::mt19937 rng(2);
        LabelMap ids({700, 90});
        ObjectMap objects(ids.size());
        for (int patch = 0; patch < 60; ++patch) {
            const Size size{static_cast<int>(1 + rng() % 90), static_cast<int>(1 + rng() % 30)};
            const Point corner{static_cast<int>(rng() % 700) - 10, static_cast<int>(rng() % 90) - 10};
            ids.paste(LabelMap(size, rng() % 3), corner);
            objects.paste(ObjectMap(size, rng() % 2 * 256), corner);
        }
        Overlay overlay{&ids, &objects, ids.bounds()};
        overlay.styles[1] = {{255, 0, 0}, 255};
        overlay.styles[2] = {{0, 0, 255}, 0, true};

        for (const double scale : {0.13, 0.7, 1.0, 3.3}) {
            Screen screen({160, 100});
            RenderTarget target = makeRenderTarget(screen, scale, -4.3, -2.1);
            for (const Box& area : {Box{0, 0, 57, 9}, {57, 0, 160, 9}, {0, 9, 160, 100}}) {
                target.area = area;
                drawOverlay(target, overlay);
            }
            const auto getVisibleLabel = [&](int x, int y) {
                const Point pixel{qFloor(target.toImageX(x)), qFloor(target.toImageY(y))};
                return ids.bounds().contains(pixel) ? ids.at(pixel.x, pixel.y) + objects.at(pixel.x, pixel.y) : 0;
            };
            for (int y = 0; y < screen.height(); ++y) {
                for (int x = 0; x < screen.width(); ++x) {
                    const int label = getVisibleLabel(x, y);
                    const bool isEdge = label != getVisibleLabel(x - 1, y) || label != getVisibleLabel(x + 1, y) ||
                                        label != getVisibleLabel(x, y - 1) || label != getVisibleLabel(x, y + 1);
                    QCOMPARE(screen.at(x, y), label % 256 == 1             ? 0xffff0000
                                              : label % 256 == 2 && isEdge ? 0xff0000ff
                                                                           : 0);
                }
            }
        }
    }
};

DN_TEST(DisplayTest);
#include "display_test.moc"
