"""Checks the tuned encoder's tokens and gradients against those of transformers' DINOv2 with the same weights."""

import sys

import torch
from paper_networks import imagenet_input, relative_error
from safetensors.torch import load_file
from transformers import Dinov2Config, Dinov2Model

case = load_file(sys.argv[1])
weights = load_file(sys.argv[2])
width = weights["layernorm.weight"].numel()
config = Dinov2Config(hidden_size=width, num_attention_heads=width // 64, image_size=518)

# Our name of encoder.layer.11.mlp.fc1.weight is block11.mlp_fc1_weight.
tuned_names = {}
for name in weights:
    if name.startswith("encoder.layer."):
        index, tensor_name = name.removeprefix("encoder.layer.").split(".", 1)
        if (our_name := f"block{index}.{tensor_name.replace('.', '_')}") in case:
            tuned_names[name] = our_name
assert len(tuned_names) == sum(name.startswith("gradient.") for name in case) > 0

weights |= {name: case[our_name] for name, our_name in tuned_names.items()}
model = Dinov2Model.from_pretrained(None, config=config, state_dict=weights)
layers = model(imagenet_input(case["pixels"]), output_hidden_states=True).hidden_states
tokens = torch.cat([model.layernorm(layers[layer])[:, 1:] for layer in (5, 9, 12)], 2)
for key in ("tokens", "frozenTokens"):
    error = relative_error(case[key].flatten(1, 2), tokens)
    assert error < 1e-4, f"{key} are off by {error}"

(tokens * case["outputGradient"].flatten(1, 2)).sum().backward()
# transformers may rename parameters as it loads them, so they are matched by value.
for our_name in tuned_names.values():
    (parameter,) = (parameter for parameter in model.parameters() if torch.equal(parameter, case[our_name]))
    # Softmax is invariant to the key bias, whose gradient is therefore only rounding error.
    if not our_name.endswith("key_bias"):
        error = relative_error(case["gradient." + our_name], parameter.grad)
        assert error < 1e-3, f"the gradient of {our_name} is off by {error}"
