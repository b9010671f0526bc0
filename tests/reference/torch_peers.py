"""Times networks in plain PyTorch, channels-last, as peers of `deconvnet bench`. It needs only PyTorch, and
transformers for SAM. As a script, it prints the median milliseconds of one case.
"""

import argparse
import copy
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import nn

SAM_CASES = ["prompt-encode", "prompt-box", "prompt-click"]


class PlainDeconvNet(nn.Module):
    """The paper's network as one would write it in PyTorch."""

    def __init__(self) -> None:
        super().__init__()

        def unit(kind: type[nn.Module], before: int, after: int, kernel: int) -> nn.Module:
            return nn.Sequential(
                kind(before, after, kernel, padding=int(kernel == 3)), nn.BatchNorm2d(after), nn.ReLU(True)
            )

        self.down, self.up = nn.ModuleList(), nn.ModuleList()
        before = 3
        for width, depth in [(64, 2), (128, 2), (256, 3), (512, 3), (512, 3)]:
            inputs = [before] + [width] * (depth - 1)
            outputs = [width] * (depth - 1) + [max(before, 64)]
            self.down.append(nn.Sequential(*(unit(nn.Conv2d, each, width, 3) for each in inputs)))
            self.up.insert(0, nn.Sequential(*(unit(nn.ConvTranspose2d, width, each, 3) for each in outputs)))
            before = width
        self.middle = nn.Sequential(
            unit(nn.Conv2d, 512, 4096, 7), unit(nn.Conv2d, 4096, 4096, 1), unit(nn.ConvTranspose2d, 4096, 512, 7)
        )
        self.classify = nn.Conv2d(64, 21, 1)
        assert sum(parameter.numel() for parameter in self.parameters()) == 251_805_653

    def forward(self, maps: torch.Tensor) -> torch.Tensor:
        switches = []
        for level in self.down:
            maps, switch = nn.functional.max_pool2d(level(maps), 2, return_indices=True)
            switches.append(switch)
        maps = self.middle(maps)
        for level, switch in zip(self.up, reversed(switches), strict=True):
            maps = level(nn.functional.max_unpool2d(maps, switch, (2, 2)))
        scores: torch.Tensor = self.classify(maps)
        return scores


@dataclass(frozen=True)
class Timer:
    device: str
    repeats: int

    def has_bf16(self) -> bool:
        return torch.cpu._is_avx512_bf16_supported() if self.device == "cpu" else torch.cuda.is_bf16_supported(False)

    def measure_ms(self, work: Callable[[], object]) -> float:
        """The median, after the runs in which cuDNN selects its algorithms and torch.compile records its graphs."""
        warm_up_count = 1 if self.device == "cpu" else 3
        times = []
        for _ in range(warm_up_count + self.repeats):
            start = time.perf_counter()
            work()
            if self.device != "cpu":
                torch.cuda.synchronize(self.device)
            times.append(1000 * (time.perf_counter() - start))
        return statistics.median(times[warm_up_count:])

    def list_dtypes(self) -> list[torch.dtype]:
        """The precisions that may be the fastest on this hardware."""
        dtypes = [torch.float32] if self.device == "cpu" or not self.has_bf16() else []
        return dtypes + [torch.bfloat16] * self.has_bf16()

    def measure_forward_ms(self, network: nn.Module, batch: torch.Tensor, compiled: bool) -> float:
        """The time in the fastest precision that the hardware has."""
        times = []
        for dtype in self.list_dtypes():
            model = copy.deepcopy(network).eval().to(self.device, dtype, memory_format=torch.channels_last)  # type: ignore[call-overload]
            inputs = batch.to(self.device, dtype, memory_format=torch.channels_last)
            forward = torch.compile(model, options={"freezing": True}) if compiled else model
            with torch.no_grad():
                times.append(self.measure_ms(partial(forward, inputs)))
        return min(times)

    @torch.inference_mode()
    def measure_sam_ms(self, case: str, dtype: torch.dtype) -> float:
        """SAM 2.1 Hiera-tiny with random weights. The encoder's input is already resized and on the device."""
        from transformers import Sam2Config, Sam2Model

        model: Any = Sam2Model(Sam2Config()).eval()
        model.to(self.device, dtype)
        encode = partial(model.get_image_embeddings, torch.randn(1, 3, 1024, 1024).to(self.device, dtype))
        if case == "prompt-encode":
            return self.measure_ms(encode)
        embeddings = encode()
        is_click = case == "prompt-click"
        name, coordinates = ("input_points", [[512.0, 512.0]]) if is_click else ("input_boxes", [205.0, 205, 819, 819])
        prompt = {name: torch.tensor([[coordinates]]).to(self.device, dtype)}

        def predict_mask() -> torch.Tensor:
            output = model(image_embeddings=embeddings, multimask_output=is_click, **prompt)
            logits = output.pred_masks[0, 0, output.iou_scores[0, 0].argmax()][None, None]
            return nn.functional.interpolate(logits, (375, 500), mode="bilinear").gt(0).cpu()

        return self.measure_ms(predict_mask)

    def measure_best_sam_ms(self, case: str) -> float:
        return min(self.measure_sam_ms(case, dtype) for dtype in self.list_dtypes())

    def measure_training_ms(self, crop_count: int, compiled: bool) -> float:
        network = PlainDeconvNet().to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        forward = torch.compile(network) if compiled else network
        optimizer = torch.optim.SGD(network.parameters(), lr=1e-3, momentum=0.9, weight_decay=5e-4)
        crops = torch.randn(crop_count, 3, 224, 224).to(self.device, memory_format=torch.channels_last)
        labels = torch.randint(21, (crop_count, 224, 224), device=self.device)

        def run_step() -> None:
            optimizer.zero_grad()
            with torch.autocast(crops.device.type, torch.bfloat16, enabled=self.has_bf16()):
                loss = nn.functional.cross_entropy(forward(crops), labels)
            torch.autograd.backward(loss)
            optimizer.step()

        return self.measure_ms(run_step)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=["vgg16-forward", "vgg16-training", *SAM_CASES])
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--batch", type=int, required=True)
    parser.add_argument("--repeats", type=int, default=9)
    parser.add_argument("--compile", action="store_true")
    args = parser.parse_args()
    torch.backends.cudnn.benchmark = True
    timer = Timer(args.device, args.repeats)
    if args.case in SAM_CASES:
        print(timer.measure_best_sam_ms(args.case))
    elif args.case == "vgg16-forward":
        print(timer.measure_forward_ms(PlainDeconvNet(), torch.randn(args.batch, 3, 224, 224), args.compile))
    else:
        print(timer.measure_training_ms(args.batch, args.compile))


if __name__ == "__main__":
    main()
