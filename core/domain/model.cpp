#include "core/domain/model.h"

#include "core/domain/translation.h"

namespace dn {

std::vector<Option> ModelOptions::options() {
    return {
        {"model", i18n::tr("Model"), i18n::tr("A model's name, or a .safetensors file"), &model},
        {"device", i18n::tr("Device"), i18n::tr("auto, cpu, cuda or cuda:N; auto takes a GPU where there is one"),
         &device},
        {"precision", i18n::tr("Precision"), i18n::tr("auto takes bf16 where the hardware has it"),
         EnumField(&precision)},
    };
}

}  // namespace dn
