"""Times each command, start-up included, on drawn data sets that are small, or large in one way.

python tests/benchmarks/commands.py build/bin/deconvnet [--only PATTERN] [--threads N]
"""

import argparse
import colorsys
import random
import re
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from measuring import measure
from PIL import Image, ImageDraw

FORMATS = ["project", "voc", "cvat", "coco", "labelme", "cvat-xml", "yolo"]


@dataclass(frozen=True)
class Scene:
    size: tuple[int, int] = (500, 375)
    images: int = 1
    classes: int = 4
    objects: int = 20
    segmented: bool = True  # Whether the commands that run a network are timed.


MIDDLING = Scene(size=(1900, 1260), images=4, classes=20, objects=200)
SCENES = {
    "small": Scene(),
    "100-megapixels": Scene(size=(12_000, 8_400), objects=300),
    "200-classes": Scene(classes=200, objects=400),
    "1000-images": Scene(images=1000, segmented=False),
    "growth-base": MIDDLING,
    "growth-pixels": replace(MIDDLING, size=(6008, 3984)),
    "growth-images": replace(MIDDLING, images=40),
    "growth-objects": replace(MIDDLING, objects=2000),
    "growth-classes": replace(MIDDLING, classes=200),
}


def draw(scene: Scene, folder: Path) -> None:
    """Discs on a plain ground, in the masks format. All the images are one."""
    chance = random.Random(1)
    width, height = scene.size
    layers = {"images": Image.new("RGB", scene.size, "gray"), "masks": Image.new("L", scene.size)}
    layers["objects"] = Image.new("I;16", scene.size)
    for number in range(1, scene.objects + 1):
        x, y, radius = chance.randrange(width), chance.randrange(height), width / 3 / scene.objects**0.5
        kind = 1 + number % (scene.classes - 1)
        colour = tuple(int(255 * part) for part in colorsys.hsv_to_rgb(kind / scene.classes, 0.8, 0.9))
        fills: list[tuple[int, ...] | int] = [colour, kind, number]
        for layer, fill in zip(layers.values(), fills, strict=True):
            ImageDraw.Draw(layer).circle((x, y), radius, fill)
    for name, layer in layers.items():
        (folder / name).mkdir(parents=True)
        first = folder / name / ("0.jpg" if name == "images" else "0.png")
        layer.save(first, compress_level=1)
        for copy in range(1, scene.images):
            first.with_stem(str(copy)).hardlink_to(first)
    (folder / "classes.txt").write_text("\n".join(["background", *(f"c{n}" for n in range(1, scene.classes))]))


def cases(scene: Scene, data: Path, out: Path) -> Iterator[tuple[str, list[str | Path]]]:
    """A case may read what the one before it wrote."""
    for name in FORMATS:
        yield f"{name}: export", ["convert", data, out / name, "--to", name]
        yield f"{name}: import", ["convert", out / name, out / f"from-{name}", "--to", "masks"]
    yield "measurements", ["convert", data, out / "objects.csv", "--to", "measurements"]
    if not scene.segmented:
        return
    image = data / "images/0.jpg"
    yield "segment", ["segment", data / "images", "-o", out / "segmented"]
    yield "proposals", ["proposals", image]
    yield "prompt", ["prompt", image, "--box", "100,75,400,300", "-o", out / "object.png"]
    yield "learn: train, 2 steps", ["train", data, "-o", out / "run", "--steps", "2"]
    yield "learn: evaluate", ["evaluate", data, "--model", out / "run/best.safetensors"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", type=Path)
    parser.add_argument("--only", default="", help="a regular expression for the names, such as 'small.*coco'")
    parser.add_argument("--threads", default="0")
    args = parser.parse_args()

    def time_case(name: str, words: list[str | Path]) -> None:
        print(f"{name:<40}{measure([args.program, '--threads', args.threads, *words])}", flush=True)

    with tempfile.TemporaryDirectory() as scratch:
        plain: dict[str, list[str | Path]] = {"start-up": ["--version"], "models": ["models"]}
        plain["sample"] = ["sample", Path(scratch, "sample")]
        for name, words in plain.items():
            if re.search(args.only, name):
                time_case(name, words)
        for title, scene in SCENES.items():
            data, out = Path(scratch, title), Path(scratch, f"{title}-out")
            chosen = [case for case in cases(scene, data, out) if re.search(args.only, f"{title} {case[0]}")]
            if chosen:
                with ProcessPoolExecutor(1) as elsewhere:  # So that this process stays small.
                    elsewhere.submit(draw, scene, data).result()
            for name, words in chosen:
                time_case(f"{title} {name}", words)


if __name__ == "__main__":
    main()
