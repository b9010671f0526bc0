#include "ui/features/inspector/stages/view.h"

#include <QCoreApplication>
#include <array>

namespace dn::ui {
namespace {

constexpr std::array<ViewInfo, 8> viewTable{{
    {View::labels, "labels", Qt::Key_F8, QT_TRANSLATE_NOOP("View", "Labels"),
     QT_TRANSLATE_NOOP("View", "Your labels, with the prediction in stripes")},
    {View::image, "image", Qt::Key_F1, QT_TRANSLATE_NOOP("View", "Image"),
     QT_TRANSLATE_NOOP("View", "The image alone")},
    {View::boxes, "boxes", Qt::Key_F2, QT_TRANSLATE_NOOP("View", "Boxes"),
     QT_TRANSLATE_NOOP("View", "The proposal boxes, with their objectness")},
    {View::boxMask, "box-mask", Qt::Key_F3, QT_TRANSLATE_NOOP("View", "Box mask"),
     QT_TRANSLATE_NOOP("View", "What the network made of the selected box")},
    {View::aggregate, "aggregate", Qt::Key_F4, QT_TRANSLATE_NOOP("View", "Aggregate"),
     QT_TRANSLATE_NOOP("View", "All the boxes' scores, combined")},
    {View::wholeImage, "whole-image", Qt::Key_F5, QT_TRANSLATE_NOOP("View", "Whole image"),
     QT_TRANSLATE_NOOP("View", "The map of the image seen at once")},
    {View::ensemble, "ensemble", Qt::Key_F7, QT_TRANSLATE_NOOP("View", "Ensemble"),
     QT_TRANSLATE_NOOP("View", "The mean of the two maps")},
    {View::crf, "crf", Qt::Key_F6, QT_TRANSLATE_NOOP("View", "CRF"),
     QT_TRANSLATE_NOOP("View", "The result, refined by the dense CRF")},
}};

}  // namespace

QString ViewInfo::title() const { return QCoreApplication::translate("View", englishTitle); }

QString ViewInfo::help() const { return QCoreApplication::translate("View", englishHelp); }

std::span<const ViewInfo> listViews() { return viewTable; }

const ViewInfo& getViewInfo(View view) { return listViews()[static_cast<std::size_t>(view)]; }

std::optional<Stage> getViewStage(View view, Branch resultBranch) {
    switch (view) {
        case View::boxes:
        case View::boxMask:
        case View::aggregate:
            return Stage{Branch::boxes};
        case View::wholeImage:
            return Stage{Branch::image};
        case View::ensemble:
            return Stage{Branch::ensemble};
        case View::crf:
            return Stage{resultBranch, true};
        default:
            return std::nullopt;
    }
}

}  // namespace dn::ui
