#include "core/nn/ops/cpu/matmul.h"

#include <torch/csrc/autograd/custom_function.h>

#include "core/kernels/cpu/gemm.h"

namespace dn::cpu {
namespace {

Tensor matmulWithoutAutograd(const Tensor& left, const Tensor& right, const Tensor& bias) {
    TORCH_CHECK(left.dim() == right.dim() && left.size(-1) == right.size(-2) &&
                    (left.dim() == 2 || (left.dim() == 3 && left.size(0) == right.size(0) && !bias.defined())),
                "there is no product of ", left.sizes(), " and ", right.sizes());
    std::vector<std::int64_t> sizes = left.sizes().vec();
    sizes.back() = right.size(-1);
    Tensor result = allocateTensor(sizes);
    if (left.dim() == 2) {
        multiplyMatrices(toMatrixView(left), toMatrixView(right), {.bias = getFloatData(bias)},
                         result.data_ptr<float>());
    } else {
        multiplyBatched(left.size(0), toMatrixView(left), left.stride(0), toMatrixView(right), right.stride(0),
                        result.data_ptr<float>());
    }
    return result;
}

struct MatmulFunction : torch::autograd::Function<MatmulFunction> {
    static Tensor forward(torch::autograd::AutogradContext* context, const Tensor& left, const Tensor& right,
                          const std::optional<Tensor>& bias) {
        context->save_for_backward({left, right});
        context->saved_data["biased"] = bias.has_value();
        return matmulWithoutAutograd(left, right, bias.value_or(Tensor()));
    }

    static torch::autograd::variable_list backward(torch::autograd::AutogradContext* context,
                                                   const torch::autograd::variable_list& gradients) {
        const auto operands = context->get_saved_variables();
        const Tensor gradient = gradients[0].contiguous();
        torch::autograd::variable_list inputGradients(3);
        if (context->needs_input_grad(0)) inputGradients[0] = matmulWithoutAutograd(gradient, operands[1].mT(), {});
        if (context->needs_input_grad(1)) inputGradients[1] = matmulWithoutAutograd(operands[0].mT(), gradient, {});
        if (context->saved_data["biased"].toBool() && context->needs_input_grad(2))
            inputGradients[2] = sumColumns(gradient);
        return inputGradients;
    }
};

}  // namespace

Tensor matmul(const Tensor& left, const Tensor& right, const Tensor& bias) {
    if (!needsAutograd({left, right, bias})) return matmulWithoutAutograd(left, right, bias);
    return MatmulFunction::apply(left, right, bias.defined() ? std::optional(bias) : std::nullopt);
}

Tensor sumColumns(const Tensor& rows) {
    return matmulWithoutAutograd(torch::ones({1, 1}).expand({1, rows.size(0)}), rows, {}).squeeze(0);
}

}  // namespace dn::cpu
