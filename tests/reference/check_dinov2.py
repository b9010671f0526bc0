"""Checks our encoder's tokens against those of transformers' DINOv2 with the same weight file."""

import sys

import torch
from paper_networks import imagenet_input, relative_error
from safetensors.torch import load_file
from transformers import Dinov2Config, Dinov2Model

case = load_file(sys.argv[1])
config = Dinov2Config(hidden_size=384, num_attention_heads=6, image_size=518)
model = Dinov2Model.from_pretrained(None, config=config, state_dict=load_file(sys.argv[2]))
with torch.no_grad():
    layers = model(imagenet_input(case["pixels"][None]), output_hidden_states=True).hidden_states
    for found, layer in zip(case["tokens"].flatten(0, 1).float().chunk(3, 1), (5, 9, 12), strict=True):
        # Our tokens are stored in fp16.
        error = relative_error(found, model.layernorm(layers[layer])[0, 1:])
        assert error < 1e-3, f"layer {layer} is off by {error}"
