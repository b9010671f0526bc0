"""Writes a compact network with random weights as a .caffemodel, an image, and the scores that it should give.

    write_caffemodel.py deconvnet|unfolded|fcn-old|fcn-new FOLDER

FCN-8s's scores come from OpenCV's Caffe reader. That has neither the authors' batch norm nor their unpooling, so
DeconvNet's come from PyTorch.
"""

import sys
from pathlib import Path

import cv2
import numpy as np
import torch
from paper_networks import CONNECTED, DEPTHS, WIDTHS, deconvnet
from PIL import Image
from torch import Tensor

CLASSES = 21
MEAN = torch.tensor([104.007, 116.669, 122.679])
OLD_FCN_NAMES = ("score-fr", "score2", "score-pool4", "score4", "score-pool3", "upsample")
NEW_FCN_NAMES = ("score_fr", "upscore2", "score_pool4", "upscore_pool4", "score_pool3", "upscore8")
Layers = dict[str, list[Tensor]]


def varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value % 128 + 128]) + varint(value // 128)


def field(number: int, value: int | bytes) -> bytes:
    if isinstance(value, int):
        return varint(number * 8) + varint(value)
    return varint(number * 8 + 2) + varint(len(value)) + value


def encoded(name: str, layers: Layers, old: bool) -> bytes:
    net = field(1, name.encode())
    for layer, tensors in layers.items():
        message = field(4 if old else 1, layer.encode())
        message += field(5, 39 if tensors and "score" in layer else 4) if old else field(2, b"Convolution")
        for tensor in tensors:
            if old:
                shape = b"".join(map(field, range(1, 5), (1, 1, 1, *tensor.shape)[-4:]))
            else:
                shape = field(7, field(1, b"".join(map(varint, tensor.shape))))
            message += field(6 if old else 7, shape + field(5, tensor.numpy().tobytes()))
        net += field(2 if old else 100, message)
    return net


def random_layer(out: int, before: int, kernel: int) -> list[Tensor]:
    return [torch.randn(out, before, kernel, kernel) * (2 / (before * kernel**2)) ** 0.5, torch.randn(out) * 0.1]


def encoder() -> Layers:
    layers: Layers = {"relu": []}
    before = 3
    for stage, (depth, width) in enumerate(zip(DEPTHS, WIDTHS, strict=True), 1):
        for number in range(1, depth + 1):
            layers[f"conv{stage}_{number}"] = random_layer(width, before, 3)
            before = width
    layers["conv1_1"][0] /= 64
    return layers | {"fc6": random_layer(CONNECTED, before, 7), "fc7": random_layer(CONNECTED, CONNECTED, 1)}


def deconvnet_case(inputs: Tensor, name: str) -> tuple[bytes, Tensor]:
    def deconvolution(out: int, before: int, kernel: int) -> list[Tensor]:
        weight, bias = random_layer(out, before, kernel)
        return [weight.transpose(0, 1).contiguous() * 1.3, bias]

    layers = encoder() | {"fc6-deconv": deconvolution(WIDTHS[4], CONNECTED, 7)}
    for stage in range(5, 0, -1):
        for number in range(1, DEPTHS[stage - 1] + 1):
            out = WIDTHS[max(stage - 2, 0) if number == DEPTHS[stage - 1] else stage - 1]
            layers[f"deconv{stage}_{number}"] = deconvolution(out, WIDTHS[stage - 1], 3)
    weights: dict[str, Tensor] = {}
    special = {"fc6": "bnfc6", "fc7": "bnfc7", "fc6-deconv": "fc6-deconv-bn"}
    for layer, (weight, bias) in [item for item in layers.items() if item[1]]:
        scale, shift = torch.rand_like(bias) * 0.4 + 0.8, torch.randn_like(bias) * 0.1
        layers[special.get(layer, layer.replace("conv", "bn"))] = [scale.view(1, -1, 1, 1), shift.view(1, -1, 1, 1)]
        parts = {"weight": weight, "bias": bias, "scale": scale, "shift": shift, "mean": bias * 0}
        weights |= {f"{layer}.{part}": value for part, value in parts.items()} | {f"{layer}.variance": bias * 0 + 1}
    layers["seg-score-voc"] = random_layer(CLASSES, WIDTHS[0], 1)
    weights["classes.weight"], weights["classes.bias"] = layers["seg-score-voc"]
    return encoded(name, layers, old=True), deconvnet(weights, inputs, training=False)


def fcn_prototxt(names: tuple[str, ...], layers: Layers) -> str:
    lines = ['input: "data" input_shape { dim: 1 dim: 3 dim: 224 dim: 224 }']

    def add(name: str, kind: str, bottoms: list[str], settings: str = "") -> str:
        inputs = " ".join(f'bottom: "{bottom}"' for bottom in bottoms)
        lines.append(f'layer {{ name: "{name}" type: "{kind}" {inputs} top: "{name}" {settings} }}')
        return name

    def convolve(name: str, bottom: str, pad: int = 0, stride: int = 1) -> str:
        weight, bias = layers[name][0], str(len(layers[name]) == 2).lower()
        sizes = f"num_output: {len(weight)} kernel_size: {weight.shape[-1]} pad: {pad} stride: {stride}"
        kind = "Convolution" if stride == 1 else "Deconvolution"
        return add(name, kind, [bottom], f"convolution_param {{ {sizes} bias_term: {bias} }}")

    def crop(bottom: str, like: str, offset: int) -> str:
        return add(f"crop{offset}", "Crop", [bottom, like], f"crop_param {{ axis: 2 offset: {offset} }}")

    top = "data"
    for stage, depth in enumerate(DEPTHS, 1):
        for number in range(1, depth + 1):
            top = convolve(f"conv{stage}_{number}", top, 100 if top == "data" else 1)
            top = add(f"relu{stage}_{number}", "ReLU", [top])
        top = add(f"pool{stage}", "Pooling", [top], "pooling_param { pool: MAX kernel_size: 2 stride: 2 }")
    for name in ("fc6", "fc7"):
        top = add(f"relu_{name}", "ReLU", [convolve(name, top)])
    top = convolve(names[1], convolve(names[0], top), stride=2)
    top = add("fuse4", "Eltwise", [top, crop(convolve(names[2], "pool4"), top, 5)])
    top = convolve(names[3], top, stride=2)
    top = add("fuse3", "Eltwise", [top, crop(convolve(names[4], "pool3"), top, 9)])
    crop(convolve(names[5], top, stride=8), "data", 31)
    return "\n".join(lines)


def fcn_case(inputs: Tensor, old: bool) -> tuple[bytes, Tensor]:
    names = OLD_FCN_NAMES if old else NEW_FCN_NAMES
    layers = encoder()
    for name, before in zip(names[::2], (CONNECTED, WIDTHS[3], WIDTHS[2]), strict=True):
        layers[name] = random_layer(CLASSES, before, 1)
    for name, kernel in zip(names[1::2], (4, 4, 16), strict=True):
        layers[name] = random_layer(CLASSES, CLASSES, kernel)[: 2 if name == "score2" else 1]
    model = encoded("FCN", layers, old)
    text = fcn_prototxt(names, layers).encode()
    net = cv2.dnn.readNetFromCaffe(np.frombuffer(text, np.uint8), np.frombuffer(model, np.uint8))
    net.setInput(inputs.numpy())
    return model, torch.from_numpy(net.forward())


def main(kind: str, folder: Path) -> None:
    torch.manual_seed(0)
    pixels = torch.randint(256, (224, 224, 3), dtype=torch.uint8)
    inputs = (pixels.flip(2) - MEAN).permute(2, 0, 1)[None].contiguous()
    if kind.startswith("fcn"):
        model, scores = fcn_case(inputs, kind == "fcn-old")
    else:
        model, scores = deconvnet_case(inputs, "DeconvNet_make_bn_layer_testable" if kind == "deconvnet" else "stage_1")
    (folder / "net.caffemodel").write_bytes(model)
    (folder / "scores.f32").write_bytes(scores[0].permute(1, 2, 0).contiguous().numpy().tobytes())
    Image.fromarray(pixels.numpy()).save(folder / "image.png")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
