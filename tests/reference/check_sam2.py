"""Checks each stage of our SAM 2.1 against transformers' with the same weight file."""

import sys

import torch
from paper_networks import imagenet_input, relative_error
from safetensors.torch import load_file
from transformers import Sam2Config, Sam2Model

# The same prompts as in sam2_test.cpp, in input pixels. transformers adds half a pixel to each coordinate.
CLICKS = torch.tensor([[[[400.0, 500.0], [900.0, 100.0]]]]) - 0.5
CLICK_LABELS = torch.tensor([[[1, 0]]])
BOX = torch.tensor([[[20.0, 30.0, 850.0, 1000.0]]]) - 0.5

case = load_file(sys.argv[1])
model = Sam2Model.from_pretrained(None, config=Sam2Config(), state_dict=load_file(sys.argv[2]))
model.mask_decoder.dynamic_multimask_via_stability = False


def check(name: str, expected: torch.Tensor) -> None:
    """`expected` is [channels, ...], and our tensor is [positions, channels] in row-major order."""
    error = relative_error(case[name], expected.reshape(len(expected), -1).T.reshape(case[name].shape))
    assert error < 1e-4, f"{name} is off by {error}"


def check_decoder(name: str, **prompt: torch.Tensor) -> torch.Tensor:
    outputs = [model(image_embeddings=embeddings, multimask_output=mode, **prompt) for mode in (False, True)]
    logits = torch.cat([output.pred_masks[0, 0] for output in outputs])
    check(f"{name}.logits", logits)
    check(f"{name}.iou", torch.cat([output.iou_scores[0, 0] for output in outputs]))
    return logits


with torch.no_grad():
    embeddings = model.get_image_embeddings(imagenet_input(case["pixels"][None]))
    for stride, embedding in zip((4, 8, 16), embeddings, strict=True):
        check(f"stride{stride}", embedding[0])
    check_decoder("click", input_points=CLICKS[:, :, :1], input_labels=CLICK_LABELS[:, :, :1])
    box_logits = check_decoder("box", input_boxes=BOX)
    check_decoder(
        "correction", input_boxes=BOX, input_points=CLICKS, input_labels=CLICK_LABELS, input_masks=box_logits[None, :1]
    )
