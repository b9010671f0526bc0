#pragma once

#include <QKeyEvent>

namespace dn::ui {

/// The unit vector of an arrow key, or (0, 0) for any other key.
inline QPoint getArrowDirection(const QKeyEvent& key) {
    const auto getAxisStep = [&key](Qt::Key less, Qt::Key more) {
        return int{key.key() == more} - int{key.key() == less};
    };
    return {getAxisStep(Qt::Key_Left, Qt::Key_Right), getAxisStep(Qt::Key_Up, Qt::Key_Down)};
}

}  // namespace dn::ui
