"""Times `deconvnet bench` beside its peers, on the same input and threads, and prints the ratios.

    python -m pip install -r tests/reference/requirements.txt -r tests/reference/requirements-peers.txt
    python tests/reference/compare_speed.py [CASE...]

A PyTorch peer runs channels-last in each precision that the hardware has, and its best time counts.
tests/gpu/check_gpu.py compares speeds on a GPU.
"""

import argparse
import json
import os
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from pydensecrf import densecrf
from torch import nn
from torch_peers import SAM_CASES, PlainDeconvNet, Timer
from torchvision.models.segmentation import deeplabv3_resnet50

# The same as in app/cli/bench/cases.cpp.
BOXES = 50
RELEASE_CRF = (3, 3, 20, 3, 5, densecrf.NO_NORMALIZATION)
DEEPLAB_CRF = (1, 3, 67, 3, 4, densecrf.NORMALIZE_SYMMETRIC)


@dataclass(frozen=True)
class Setting:
    case: str
    directory: Path  # The inputs and results that `deconvnet bench --keep` left.
    timer: Timer
    compiled: bool

    def image(self) -> np.ndarray:
        return np.array(Image.open(self.directory / "image.png").convert("RGB"))


def time_network(setting: Setting, network: nn.Module, batch: torch.Tensor) -> tuple[float, str]:
    modes = ["eager", "compiled"] if setting.compiled else ["eager"]
    return min((setting.timer.measure_forward_ms(network, batch, mode == "compiled"), mode) for mode in modes)


def deeplab(setting: Setting) -> tuple[float, str]:
    network = deeplabv3_resnet50(weights=None, weights_backbone=None, num_classes=21)
    ms, mode = time_network(setting, network, torch.from_numpy(setting.image()).permute(2, 0, 1)[None] / 255)
    return ms, f"DeepLabV3-ResNet50's forward pass ({mode})"


def plain_deconvnet(setting: Setting) -> tuple[float, str]:
    ms, mode = time_network(setting, PlainDeconvNet(), torch.randn(BOXES, 3, 224, 224))
    return ms, f"the same network in PyTorch ({mode})"


def time_sam(setting: Setting) -> tuple[float, str]:
    return setting.timer.measure_best_sam_ms(setting.case), "SAM 2.1 Hiera-tiny in transformers (eager)"


def reference_crf(kernels: tuple[int, ...], setting: Setting) -> tuple[float, str]:
    smooth_sigma, smooth_weight, edge_sigma, color_sigma, edge_weight, normalization = kernels
    image = setting.image()
    height, width, _ = image.shape
    probabilities = np.fromfile(setting.directory / f"{setting.case}.f32", np.float32).reshape(height * width, -1)
    unary = np.ascontiguousarray(-np.log(probabilities.T.clip(1e-12)))

    def infer() -> object:
        field = densecrf.DenseCRF2D(width, height, len(unary))
        field.setUnaryEnergy(unary)
        field.addPairwiseGaussian(smooth_sigma, smooth_weight, normalization=normalization)
        field.addPairwiseBilateral(edge_sigma, color_sigma, image, edge_weight, normalization=normalization)
        return field.inference(10)

    theirs = np.array(infer()).argmax(0)
    same = np.mean(theirs == np.array(Image.open(setting.directory / f"{setting.case}.png")).ravel())
    same_before = np.mean(theirs == probabilities.argmax(1))
    return setting.timer.measure_ms(infer), f"pydensecrf; {same:.2%} of labels the same ({same_before:.2%} with no CRF)"


PEERS: dict[str, Callable[[Setting], tuple[float, str]]] = {
    "segment": deeplab,
    "vgg16-inference": plain_deconvnet,
    "crf": partial(reference_crf, RELEASE_CRF),
    "crf-wide": partial(reference_crf, DEEPLAB_CRF),
    "crf-every-class": partial(reference_crf, DEEPLAB_CRF),
    **dict.fromkeys(SAM_CASES, time_sam),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"by default all: {', '.join(PEERS)}")
    parser.add_argument("--program", type=Path, default=Path(__file__).resolve().parents[2] / "build/bin/deconvnet")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--repeats", type=int, default=5, help="timed runs on each side, after one that warms up")
    parser.add_argument("--compile", action="store_true", help="also try torch.compile, which takes minutes")
    parser.add_argument("--image", help="a photograph in place of the sample")
    parser.add_argument("--model", help="a model in place of the default")
    args = parser.parse_args()
    torch.set_num_threads(args.threads)

    shared = ("threads", "repeats", "image", "model")
    flags = [f"--{name}={value}" for name in shared if (value := getattr(args, name))]
    print(f"{'case':<17}{'ours, ms':>10}{'':6}{'peer, ms':>10}{'ratio':>8}  peer")
    for case in args.cases or PEERS:
        with tempfile.TemporaryDirectory() as directory:
            command = [args.program, "bench", case, "--json", "--device=cpu", "--keep", directory, *flags]
            ours = json.loads(subprocess.check_output(command))
            ms, peer = PEERS[case](Setting(case, Path(directory), Timer("cpu", args.repeats), args.compile))
        ratio = ms / ours["ms"]
        print(f"{case:<17}{ours['ms']:>10.1f} {ours['precision']:<5}{ms:>10.1f}{ratio:>7.1f}x  {peer}", flush=True)


if __name__ == "__main__":
    main()
