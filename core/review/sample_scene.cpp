#include <opencv2/imgproc.hpp>

#include "core/image/mat.h"
#include "core/review/sample_project.h"

namespace dn {
namespace {

constexpr Size sceneSize{336, 252};

enum class SceneObjectKind : ClassId { stone, berry, leaf };

class ScenePainter {
public:
    explicit ScenePainter(int index)
        : rng_(index * 7919 + 1),
          isOutlier_(index >= sampleApprovedImageCount && index % 4 == 1),
          scene_{Image(sceneSize), {LabelMap(sceneSize), ObjectMap(sceneSize)}},
          canvas_(sceneSize.height, sceneSize.width) {}

    SampleScene paintScene() {
        canvas_ = cv::Vec3f(120, 96, 70);
        addNoise(40, 14);
        addNoise(6, 9);
        for (const SceneObjectKind kind : {SceneObjectKind::stone, SceneObjectKind::leaf, SceneObjectKind::berry}) {
            for (int remainingCount = sampleInt(2, 5); remainingCount > 0; --remainingCount) drawObject(kind);
        }
        addNoise(1, 4);
        const double brightness = isOutlier_ ? rng_.uniform(0.45, 0.7) : rng_.uniform(0.85, 1.15);
        canvas_.convertTo(asMat(scene_.image), CV_8U, brightness);
        return std::move(scene_);
    }

private:
    int sampleInt(int minValue, int maxExclusive) { return rng_.uniform(minValue, maxExclusive); }

    void addNoise(int grainSize, double standardDeviation) {
        cv::Mat1f noise(canvas_.rows / grainSize, canvas_.cols / grainSize);
        rng_.fill(noise, cv::RNG::NORMAL, 0, standardDeviation);
        cv::resize(noise, noise, canvas_.size(), 0, 0, cv::INTER_CUBIC);
        cv::Mat gray;
        cv::cvtColor(noise, gray, cv::COLOR_GRAY2RGB);
        canvas_ += gray;
    }

    cv::Vec3f sampleColor(SceneObjectKind kind) {
        const float shift = rng_.uniform(-25.F, 25.F);
        if (kind == SceneObjectKind::stone) return {150 + shift, 146 + shift, 140 + shift};
        if (kind == SceneObjectKind::leaf) return {75 + shift, 145, 55};
        return isOutlier_ && shift > 0 ? cv::Vec3f(140, 160, 60) : cv::Vec3f(185 + shift, 35, 65 - shift);
    }

    void drawObject(SceneObjectKind kind) {
        const cv::Point center{sampleInt(20, canvas_.cols - 20), sampleInt(20, canvas_.rows - 20)};
        const int radius = kind == SceneObjectKind::leaf ? sampleInt(30, 52) : sampleInt(14, 27);
        const cv::Size axes(radius, kind == SceneObjectKind::berry ? radius : radius * sampleInt(38, 62) / 100);
        const int angle = sampleInt(0, 180);
        cv::Mat1b mask(canvas_.size(), 0);
        cv::ellipse(mask, center, axes, angle, 0, 360, 255, cv::FILLED);

        const cv::Vec3f color = sampleColor(kind);
        const cv::Point highlight = center - cv::Point(radius, radius) / 3;
        std::vector<cv::Point> pixels;
        cv::findNonZero(mask, pixels);
        for (const cv::Point pixel : pixels)
            canvas_(pixel) = color * (1.15 - 0.4 * cv::norm(pixel - highlight) / radius);
        if (kind == SceneObjectKind::berry) cv::circle(canvas_, highlight, radius / 7, {250, 235, 235}, cv::FILLED);
        if (kind == SceneObjectKind::leaf)
            cv::ellipse(canvas_, center, {radius - 3, 0}, angle, 0, 180, {150, 195, 110});

        asMat(scene_.labels.classes).setTo(static_cast<int>(kind), mask);
        asMat(scene_.labels.objects).setTo(kind == SceneObjectKind::stone ? 0 : ++objectCount_, mask);
    }

    cv::RNG rng_;
    bool isOutlier_;
    SampleScene scene_;
    cv::Mat3f canvas_;
    int objectCount_ = 0;
};

}  // namespace

SampleScene drawSampleScene(int index) { return ScenePainter(index).paintScene(); }

}  // namespace dn
