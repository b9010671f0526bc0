"""Scores `segment` on 12-megapixel images: upscaled VOC photographs with VOC objects of 160 to 430 pixels pasted in."""

import argparse
import resource
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage

SIZE = (4000, 3000)
VOID = 255
Region = tuple[slice, slice]


def read_voc(voc: Path, image_id: str) -> tuple[Image.Image, Image.Image]:
    image = Image.open(voc / f"JPEGImages/{image_id}.jpg").convert("RGB")
    return image, Image.open(voc / f"SegmentationClass/{image_id}.png")


def cut_object(voc: Path, ids: list[str], side: float, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Returns the pixels and classes of a large, compact instance, resized to a longer side of `side`."""
    while True:
        image_id = rng.choice(ids)
        if not (file := voc / f"SegmentationObject/{image_id}.png").exists():
            continue
        objects = np.array(Image.open(file))
        mask = objects == rng.choice(np.setdiff1d(objects, [0, VOID]))
        rows, columns = ndimage.find_objects(mask.astype(np.uint8))[0]
        height, width = mask[rows, columns].shape
        if max(height, width) < 150 or mask.sum() < 0.15 * max(height, width) ** 2:
            continue
        image, classes = read_voc(voc, image_id)
        size = (round(width * side / max(height, width)), round(height * side / max(height, width)))
        box = (columns.start, rows.start, columns.stop, rows.stop)
        object_classes = Image.fromarray(np.array(classes) * mask).resize(size, Image.Resampling.NEAREST, box)
        return np.array(image.resize(size, box=box)), np.array(object_classes)


def compose_image(
    voc: Path, ids: list[str], object_count: int, seed: int
) -> tuple[np.ndarray, np.ndarray, list[Region]]:
    rng = np.random.default_rng(seed)
    image, classes = read_voc(voc, rng.choice(ids))
    while image.width < image.height or (np.array(classes) == 0).mean() < 0.6:
        image, classes = read_voc(voc, rng.choice(ids))
    pixels, truth = np.array(image.resize(SIZE)), np.array(classes.resize(SIZE, Image.Resampling.NEAREST))
    regions: list[Region] = []
    for side in np.geomspace(160, 430, object_count):
        patch, patch_classes = cut_object(voc, ids, side, rng)
        while True:
            y, x = rng.integers(np.array(truth.shape) - patch_classes.shape)
            region = (slice(y, y + patch.shape[0]), slice(x, x + patch.shape[1]))
            if not truth[region].any():
                break
        np.copyto(pixels[region], patch, where=patch_classes[..., None] > 0)
        truth[region] = patch_classes
        regions.append(region)
    return pixels, truth, regions


def compute_iou(predicted: np.ndarray, truth: np.ndarray) -> float:
    union = ((predicted > 0) | (truth > 0)) & (truth != VOID)
    return float((predicted == truth)[union].mean()) if union.any() else 1.0


def count_false_objects(predicted: np.ndarray, truth: np.ndarray) -> int:
    """Counts the predicted components of at least 1,600 pixels that are over 80% background."""
    components, count = ndimage.label(predicted > 0)
    areas = np.bincount(components.ravel(), minlength=count + 1)
    background_areas = np.bincount(components[truth == 0], minlength=count + 1)
    return int(((areas >= 1600) & (background_areas > 0.8 * areas))[1:].sum())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("voc", type=Path)
    parser.add_argument("--split", default="val")
    parser.add_argument("--images", type=int, default=8)
    parser.add_argument("--objects", type=int, default=6, help="pasted objects in each image")
    arguments = parser.parse_args()
    ids = (arguments.voc / f"ImageSets/Segmentation/{arguments.split}.txt").read_text().split()
    pasted_ious, other_ious, false_count = [], [], 0
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        for seed in range(arguments.images):
            pixels, truth, regions = compose_image(arguments.voc, ids, arguments.objects, seed)
            Image.fromarray(pixels).save(directory / "image.jpg", quality=95)
            command = [arguments.program, "segment", directory / "image.jpg", "-o", directory, "--threads", "1"]
            subprocess.run(command, check=True, capture_output=True)
            predicted = np.array(Image.open(directory / "image.png"))
            false_count += count_false_objects(predicted, truth)
            pasted_ious += [compute_iou(predicted[region], truth[region]) for region in regions]
            for region in regions:
                truth[region] = VOID
            other_ious.append(compute_iou(predicted, truth))
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"pasted objects with IoU over 0.5: {sum(iou > 0.5 for iou in pasted_ious)} of {len(pasted_ious)}")
    print(f"foreground IoU elsewhere: {np.mean(other_ious):.3f}; false objects: {false_count}")
    print(f"CPU seconds per image: {(usage.ru_utime + usage.ru_stime) / arguments.images:.2f}")


if __name__ == "__main__":
    main()
