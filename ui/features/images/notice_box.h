#pragma once

class QWidget;

namespace dn::ui {

struct FeatureContext;

/// Creates the part of the image panel that shows the ProjectNotices. It is hidden while there are none.
QWidget* makeNoticeBox(const FeatureContext& context);

}  // namespace dn::ui
