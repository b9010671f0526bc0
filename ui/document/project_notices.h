#pragma once

#include <QString>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace dn {
struct DatasetIndex;
}

namespace dn::ui {

/// What the project's directory holds besides the listed images.
struct ProjectNotices {
    std::vector<std::string> nestedProjects;  ///< Relative paths. Their images are not listed.
    std::set<std::string> orphans;            ///< The stored names of labels that have no image.
    std::shared_ptr<const DatasetIndex> dataset;
    QString datasetError;
};

}  // namespace dn::ui
