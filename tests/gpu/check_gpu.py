#!/usr/bin/env python3
"""Runs every GPU check within eight minutes, and prints one table. It needs only the server bundle and PyTorch.

The exit status is 1 if a correctness check fails or any check cannot finish. It is not changed by a speed below its
target ("slow"), or by a check that is "skipped" for lack of Pillow, transformers or a compiler for torch.compile. With
--device cpu the same code runs at small sizes.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
TOTAL_TIMEOUT_SECONDS = 470

# Fractions of pixels with the CPU's fp32 label. Rounding decides near-ties in pooling and in the ranking of proposals.
MIN_AGREEMENT = {"fp32": 0.999, "bf16": 0.98}
# Mean IoU with the CPU's fp32 masks. Rounding decides near-ties between SAM's candidates.
MIN_PROMPT_IOU = {"fp32": 0.99, "auto": 0.95}
MIN_QUICK_MEAN_IOU = 0.6
TARGET_SPEEDUP = 1.3
TARGET_SAM_SPEEDUP = 1.5
TARGET_IMAGES_PER_SECOND = 100


class CheckError(Exception):
    pass


@dataclass(frozen=True)
class Result:
    verdict: str
    detail: str


def judge(passed: bool, detail: str) -> Result:
    return Result("ok" if passed else "FAILED", detail)


def judge_speed(meets_target: bool, details: list[str], errors: list[str]) -> Result:
    return Result("FAILED" if errors else "ok" if meets_target else "slow", "; ".join(details + errors))


def compute_iou(first_mask: bytes, second_mask: bytes) -> float:
    """The masks' bytes are 0 or 255. Two empty masks score 0, since no prompt should give one."""
    first, second = int.from_bytes(first_mask, "big"), int.from_bytes(second_mask, "big")
    return (first & second).bit_count() / max((first | second).bit_count(), 1)


def read_metrics(run_directory: Path) -> list[dict[str, Any]]:
    """The complete lines; the trainer may be writing the last one."""
    file = run_directory / "metrics.jsonl"
    return [json.loads(line) for line in file.read_text().split("\n")[:-1]] if file.exists() else []


@dataclass(frozen=True)
class Checker:
    program: Path
    device: str
    images: Path
    work_directory: Path
    deadline: float

    def get_seconds_left(self) -> float:
        if (seconds := self.deadline - time.monotonic()) <= 0:
            raise CheckError(f"the total timeout of {TOTAL_TIMEOUT_SECONDS} s has passed")
        return seconds

    def run_process(self, *command: object, kernels: bool = False) -> str:
        result = subprocess.run(
            [str(word) for word in command],
            env=os.environ | {"DECONVNET_KERNELS": str(int(kernels)), "DECONVNET_EMBEDDING_CACHE_MB": "0"},
            timeout=self.get_seconds_left(),
            capture_output=True,
            text=True,
            check=False,
        )
        if result.returncode != 0:
            print(result.stdout, result.stderr, file=sys.stderr)
            failures = [line for line in result.stdout.splitlines() if line.startswith("FAILED")]
            raise CheckError(f"exit status {result.returncode}: {(failures or result.stderr.splitlines() or [''])[-1]}")
        return result.stdout

    def run_command(self, *arguments: object, kernels: bool = False) -> str:
        return self.run_process(self.program, *arguments, "--device", self.device, kernels=kernels)

    def run_self_check(self) -> Result:
        lines = self.run_command("self-check").splitlines()
        passed_count = sum(line.startswith("ok") for line in lines)
        return judge(0 < passed_count == len(lines), f"{passed_count} of {len(lines)} comparisons within their limits")

    def compare_labels(self, precision: str, kernels: bool) -> Result:
        # With the CPU's predictions as ground truth, pixel accuracy is the agreement.
        reference = self.work_directory / "cpu-labels"
        if not reference.exists():
            on_cpu = ["--device", "cpu", "--precision", "fp32", "--force-crf"]
            self.run_process(self.program, "segment", self.images, "-o", reference, "--to", "masks", *on_cpu)
        output = self.run_command(
            "evaluate", reference, "--json", "--precision", precision, "--force-crf", kernels=kernels
        )
        scores, limit = json.loads(output), MIN_AGREEMENT[precision]
        agreement = scores["pixel_accuracy"]
        return judge(agreement >= limit, f"{agreement:.3%} of pixels in {scores['images']} images; needs {limit:.1%}")

    @cache  # noqa: B019  (one instance, which lives as long as the process)
    def predict_prompt_masks(self, device: str, precision: str) -> list[bytes]:
        """One byte per pixel. The small box makes SAM encode a zoomed crop, and the last prompt has a mask input."""
        from PIL import Image

        directory = self.work_directory / f"prompts-{device}-{precision}"
        directory.mkdir()
        images = sorted(path for path in self.images.iterdir() if path.suffix.lower() in {".png", ".jpg", ".jpeg"})
        requests: list[dict[str, Any]] = []
        for image in images[: 1 if self.device == "cpu" else 4]:
            with Image.open(image) as opened:
                x, y = opened.width // 10, opened.height // 10
            prompts: list[dict[str, Any]] = [
                {"box": [x, y, 8 * x, 9 * y]},
                {"box": [4 * x, 2 * y, 5 * x, 3 * y]},
                {"include": [[5 * x, 5 * y]]},
                {"include": [[5 * x, 5 * y], [4 * x, 6 * y]], "exclude": [[9 * x, y]]},
            ]
            for prompt in prompts:
                requests.append(prompt | {"image": str(image), "output": str(directory / f"{len(requests)}.png")})
        batch = directory / "batch.jsonl"
        batch.write_text("".join(json.dumps(request) + "\n" for request in requests))
        options = [f"--device={device}", f"--precision={precision}", "--prompt-model=sam2.1-hiera-tiny"]
        self.run_process(self.program, "prompt", "--batch", batch, *options)
        return [Image.open(request["output"]).convert("L").tobytes() for request in requests]

    def compare_prompt_masks(self, precision: str) -> Result:
        if not find_spec("PIL"):
            return Result("skipped", "needs Pillow")
        expected, actual = self.predict_prompt_masks("cpu", "fp32"), self.predict_prompt_masks(self.device, precision)
        ious = [compute_iou(*masks) for masks in zip(expected, actual, strict=True)]
        mean_iou, limit = sum(ious) / len(ious), MIN_PROMPT_IOU[precision]
        return judge(
            mean_iou >= limit, f"mean IoU {mean_iou:.4f} of {len(ious)}, lowest {min(ious):.4f}; needs {limit}"
        )

    def kill_and_resume(self, name: str, options: list[str], min_mean_iou: float, kernels: bool) -> Result:
        dataset, run_directory = self.work_directory / "sample", self.work_directory / name
        if not dataset.exists():
            self.run_process(self.program, "sample", dataset)
        arguments = ["train", str(dataset), "-o", str(run_directory), *options]
        with subprocess.Popen(
            [self.program, *arguments, "--device", self.device],
            env=os.environ | {"DECONVNET_KERNELS": str(int(kernels))},
            stdout=subprocess.DEVNULL,
        ) as trainer:
            try:
                while not ((run_directory / "checkpoint.safetensors").exists() and read_metrics(run_directory)):
                    if trainer.poll() is not None:
                        raise CheckError(f"the trainer exited with status {trainer.returncode} before a checkpoint")
                    time.sleep(min(0.05, self.get_seconds_left()))
            finally:
                trainer.kill()
        before = read_metrics(run_directory)
        if json.loads((run_directory / "run.json").read_text())["state"] == "finished":
            raise CheckError("the run finished before it could be killed")

        self.run_command(*arguments, "--resume", kernels=kernels)
        after = read_metrics(run_directory)
        first_loss = next(row for row in before if "loss" in row)
        losses = [row for row in after if "loss" in row]
        steps = [row["step"] for row in losses]
        if losses[0] != first_loss or steps != sorted(set(steps)) or steps[-1] <= before[-1]["step"]:
            raise CheckError(f"the run did not continue from its checkpoint; steps logged: {steps}")
        status = json.loads((run_directory / "run.json").read_text())
        mean_iou = status["best_mean_iou"] or 0
        return judge(
            status["state"] == "finished" and losses[-1]["loss"] < first_loss["loss"] and mean_iou >= min_mean_iou,
            f"killed at step {before[-1]['step']}, ended at {steps[-1]}; "
            f"loss {first_loss['loss']:.2f} to {losses[-1]['loss']:.2f}; mean IoU {mean_iou:.3f}",
        )

    def train_tuned_encoder(self) -> Result:
        is_cpu = self.device == "cpu"
        has_base = re.search(r"^dinov2-base .*MB, downloaded$", self.run_process(self.program, "models"), re.MULTILINE)
        name = "dinov2-base" if has_base and not is_cpu else "dinov2-small"
        recipe = {
            "architecture": "deconvnet-fast",
            "start": "deconvnet-fast",
            "frozen": ["object."],
            "optimiser": "muon",
            "encoder": {"name": name, "tunedBlocks": 1 if is_cpu else 4, "onCpu": True},
            "viewReuse": 16,
            "regionSide": 112 if is_cpu else 224,
            "validations": 3,
            "tunesEnsemble": False,
            "stages": [{"name": "tune", "steps": 12 if is_cpu else 150, "regions": 2 if is_cpu else 8, "rate": 0.006}],
        }
        file = self.work_directory / "tuned.json"
        file.write_text(json.dumps(recipe))
        result = self.kill_and_resume("tuned", [f"--recipe={file}"], 0 if is_cpu else MIN_QUICK_MEAN_IOU, False)
        return Result(result.verdict, f"{name}: {result.detail}")

    def get_bench_options(self, gpu_batch_size: int) -> list[str]:
        return ["--batch=2", "--repeats=1"] if self.device == "cpu" else [f"--batch={gpu_batch_size}"]

    @cache  # noqa: B019  (one instance, which lives as long as the process)
    def measure_ms(self, case: str, batch_size: int, kernels: bool) -> float:
        output = self.run_command("bench", case, "--json", *self.get_bench_options(batch_size), kernels=kernels)
        return float(json.loads(output)["ms"])

    def measure_each_mode(self, case: str, batch_size: int) -> tuple[dict[str, float], list[str]]:
        """Milliseconds by mode name, and the errors: a failure of one mode must not discard the other's timing."""
        times, errors = {}, []
        for kernels in self.get_kernel_modes():
            try:
                times[name_mode(kernels)] = self.measure_ms(case, batch_size, kernels)
            except CheckError as error:
                errors.append(f"{name_mode(kernels)}: {error}")
        if not times:
            raise CheckError("; ".join(errors))
        return times, errors

    def compare_speed(self, case: str, batch_size: int, compiled: bool, target: float) -> Result:
        times, errors = self.measure_each_mode(case, batch_size)
        peer = [sys.executable, ROOT / "tests/reference/torch_peers.py", case, f"--device={self.device}"]
        try:
            peer_ms = float(self.run_process(*peer, *self.get_bench_options(batch_size), *["--compile"] * compiled))
        except (CheckError, subprocess.TimeoutExpired) as error:
            if not compiled:
                raise
            # torch.compile needs a C compiler, which a server may lack.
            return Result("skipped", f"torch.compile: {error}")
        ours = [f"{mode} {ms:.1f} ms, {peer_ms / ms:.2f}x" for mode, ms in times.items()]
        details = [f"peer {peer_ms:.1f} ms", *ours, f"target {target}x"]
        return judge_speed(peer_ms / min(times.values()) >= target, details, errors)

    def compare_sam_speed(self, case: str) -> Result:
        if not find_spec("transformers"):
            return Result("skipped", f"{self.measure_ms(case, 1, False):.1f} ms; the peer needs transformers")
        return self.compare_speed(case, 1, False, TARGET_SAM_SPEEDUP)

    def measure_throughput(self) -> Result:
        file_count = 2 if self.device == "cpu" else 100
        times, errors = self.measure_each_mode("segment-folder", file_count)
        rates = {mode: 1000 * file_count / ms for mode, ms in times.items()}
        details = [
            *(f"{mode} {rate:.1f} images/s" for mode, rate in rates.items()),
            f"target {TARGET_IMAGES_PER_SECOND}",
        ]
        return judge_speed(max(rates.values()) >= TARGET_IMAGES_PER_SECOND, details, errors)

    def get_kernel_modes(self) -> list[bool]:
        # DECONVNET_KERNELS has no effect on the CPU, where self-check covers the kernels' bodies.
        return [False] if self.device == "cpu" else [False, True]

    def list_checks(self) -> dict[str, Callable[[], Result]]:
        is_cpu = self.device == "cpu"
        checks: dict[str, Callable[[], Result]] = {"self-check": self.run_self_check}
        for kernels in self.get_kernel_modes():
            for precision in ["fp32"] if is_cpu else ["fp32", "bf16"]:
                checks[f"labels, {precision}, {name_mode(kernels)}"] = partial(self.compare_labels, precision, kernels)
        for precision in ["auto"] if is_cpu else ["fp32", "auto"]:
            checks[f"SAM masks, {precision}"] = partial(self.compare_prompt_masks, precision)
        # The steps end a run. A time limit also keeps validations, which write gigabytes, to a fraction of the time.
        quick = ["--steps=30", "--time-limit=400"] if is_cpu else ["--steps=200", "--time-limit=60"]
        compact = ["--architecture=deconvnet-compact", "--batch=4", "--steps=20", "--time-limit=400"]
        # From random weights, because a server without a network lacks VGG-16's.
        paper = ["--recipe=paper", "--start=none", *(compact if is_cpu else ["--steps=100", "--time-limit=60"])]
        checks["train quick"] = partial(self.kill_and_resume, "quick", quick, MIN_QUICK_MEAN_IOU, False)
        checks["train tuned encoder"] = self.train_tuned_encoder
        for kernels in self.get_kernel_modes():
            checks[f"train paper, {name_mode(kernels)}"] = partial(
                self.kill_and_resume, f"paper-{kernels:d}", paper, 0, kernels
            )
        checks["speed: directory"] = self.measure_throughput
        for case in ["prompt-box"] if is_cpu else ["prompt-encode", "prompt-box"]:
            checks[f"speed: SAM {case}"] = partial(self.compare_sam_speed, case)
        # torch.compile takes minutes on a CPU, and comes last so that a timeout loses nothing else.
        for compiled in [False] if is_cpu else [False, True]:
            mode = "compiled" if compiled else "eager"
            checks[f"speed: forward, {mode} peer"] = partial(
                self.compare_speed, "vgg16-forward", 50, compiled, TARGET_SPEEDUP
            )
            checks[f"speed: training, {mode} peer"] = partial(
                self.compare_speed, "vgg16-training", 64, compiled, 1 if compiled else TARGET_SPEEDUP
            )
        return checks


def name_mode(kernels: bool) -> str:
    return "our kernels" if kernels else "default"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--device", default="cuda", help="cuda, cuda:N or cpu")
    parser.add_argument("--program", type=Path, default=ROOT / "deconvnet", help="by default the bundle's")
    parser.add_argument("--images", type=Path, default=ROOT / "share/deconvnet/samples", help="photographs to segment")
    parser.add_argument("--only", default="", help="run the checks whose name contains this text")
    args = parser.parse_args()
    for option, path in {"--program": args.program, "--images": args.images}.items():
        if not path.exists():
            parser.error(f"{path} does not exist; outside the bundle, give {option}")

    start = time.monotonic()
    verdicts = []
    with tempfile.TemporaryDirectory() as directory:
        checker = Checker(
            args.program.resolve(), args.device, args.images, Path(directory), start + TOTAL_TIMEOUT_SECONDS
        )
        checks = {name: check for name, check in checker.list_checks().items() if args.only in name}
        if not checks:
            parser.error(f"--only: no check's name contains {args.only!r}")
        print(f"{'check':<32}{'result':<8}{'seconds':>7}  detail")
        for name, check in checks.items():
            check_start = time.monotonic()
            try:
                result = check()
            except (CheckError, subprocess.TimeoutExpired) as error:
                result = Result("FAILED", str(error))
            verdicts.append(result.verdict)
            print(f"{name:<32}{result.verdict:<8}{time.monotonic() - check_start:>7.0f}  {result.detail}", flush=True)
    counts = ", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in ("ok", "slow", "skipped", "FAILED"))
    print(f"{args.device}: {counts} in {time.monotonic() - start:.0f} s")
    return int("FAILED" in verdicts)


if __name__ == "__main__":
    sys.exit(main())
