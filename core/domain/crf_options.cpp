#include "core/domain/crf_options.h"

#include "core/domain/translation.h"

namespace dn {

std::vector<Option> CrfOptions::options() {
    return {
        {"crf-smooth-sigma", i18n::tr("Smoothing reach"), i18n::tr("Deviation of the CRF's position kernel, in pixels"),
         &smoothSigma, 0.1, 100},
        {"crf-smooth-weight", i18n::tr("Smoothing weight"), i18n::tr("How strongly near pixels pull toward one class"),
         &smoothWeight, 0, 100},
        {"crf-edge-sigma", i18n::tr("Colour kernel's reach"),
         i18n::tr("Deviation in position of the CRF's bilateral kernel, in pixels"), &edgeSigma, 0.1, 1000},
        {"crf-color-sigma", i18n::tr("Colour tolerance"),
         i18n::tr("Deviation in colour of the CRF's bilateral kernel, in levels of 255"), &colorSigma, 0.1, 255},
        {"crf-edge-weight", i18n::tr("Colour kernel's weight"),
         i18n::tr("How strongly pixels of like colour pull toward one class"), &edgeWeight, 0, 100},
        {"crf-iterations", i18n::tr("Iterations"), i18n::tr("Steps of mean field"), &iterations, 0, 100},
        {"crf-normalise", i18n::tr("Normalise kernels"), i18n::tr("Scale each kernel by its total, as DeepLab does"),
         &normalize},
    };
}

}  // namespace dn
