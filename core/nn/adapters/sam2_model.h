#pragma once

#include "core/domain/model.h"
#include "core/nn/models/sam2/embedding_cache.h"

namespace dn {

/// Creates SAM 2.1 Hiera-tiny from a weight file in the layout of Hugging Face's transformers. `weightsDigest`
/// identifies the file's content in the keys of `cache`.
std::shared_ptr<const PromptModel> createSam2Model(const Weights& weights, const std::string& weightsDigest,
                                                   const Runtime& runtime, sam2::EmbeddingCache cache);

}  // namespace dn
