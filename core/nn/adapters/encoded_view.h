#pragma once

#include "core/nn/network.h"

namespace dn {

/// The result of one encoder pass, which all roles of a network share.
struct EncodedView {
    std::shared_ptr<const Network> network;
    std::shared_ptr<const Image> image;
    View view;
    Features features;  ///< Covers the whole view.

    /// Returns the tokens as a batch of one; undefined if the view has none.
    Tensor getTokenBatch() const { return view.tokens.defined() ? view.tokens.unsqueeze(0) : Tensor(); }
};

}  // namespace dn
