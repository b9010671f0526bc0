#include "core/nn/models/sam2/token_order.h"

namespace dn::sam2 {

Tensor makeTokenIndexGrid(int inputSide, int stride) {
    std::int64_t side = inputSide / cellSide;
    Tensor grid = torch::arange(side * side).view({side, side});
    for (; side < inputSide / stride; side *= 2)
        grid = (4 * grid.view({side, 1, side, 1}) + torch::arange(4).view({1, 2, 1, 2})).view({2 * side, 2 * side});
    return grid;
}

Tensor toZOrder(const Tensor& rows, int inputSide, int stride) {
    const Tensor indices = makeTokenIndexGrid(inputSide, stride).flatten();
    const Tensor inverse = torch::empty_like(indices).scatter_(0, indices, torch::arange(indices.size(0)));
    return rows.index_select(0, inverse.to(rows.device()));
}

Tensor toRowMajorOrder(const Tensor& tokens, int inputSide, int stride) {
    return tokens.index_select(0, makeTokenIndexGrid(inputSide, stride).flatten().to(tokens.device()));
}

}  // namespace dn::sam2
