#include "ui/common/charts/curve.h"

#include <QLocale>

#include "core/platform/csv.h"

namespace dn::ui {

std::string formatCurvesAsCsv(const std::vector<Curve>& curves) {
    std::string text = "curve,step,value\n";
    for (const Curve& curve : curves) {
        const std::string name = escapeCsvField(curve.name.toStdString());
        for (std::size_t i = 0; i < curve.series->steps.size(); ++i) {
            text += name + ',' + QByteArray::number(curve.series->steps[i], 'f', 0).toStdString() + ',' +
                    QByteArray::number(curve.series->values[i], 'g', QLocale::FloatingPointShortest).toStdString() +
                    '\n';
        }
    }
    return text;
}

}  // namespace dn::ui
