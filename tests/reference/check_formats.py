"""Check the exchange formats against Pillow, pycocotools and Datumaro. Run by tests/core/datasets/oracles_test.cpp."""

import base64
import io
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from pycocotools import mask as coco_mask
from pycocotools.coco import COCO
from scipy import ndimage

Array = NDArray[Any]
IGNORED = 255


def read(path: Path) -> Array:
    return np.asarray(Image.open(path))


class Truth:
    """A `masks` data set."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.names = (folder / "classes.txt").read_text().splitlines()
        self.stems = sorted(path.stem for path in (folder / "masks").iterdir())

    def classes(self, stem: str) -> Array:
        return read(self.folder / "masks" / f"{stem}.png")

    def objects(self, stem: str) -> Array:
        return read(self.folder / "objects" / f"{stem}.png")

    def shapes(self, stem: str) -> list[tuple[str, Array]]:
        classes, objects = self.classes(stem), self.objects(stem)
        return [(self.names[classes[objects == n][0]], objects == n) for n in np.unique(objects) if n]

    def check(self, found: dict[str, list[tuple[str, Array]]], what: str, fill: bool = False) -> None:
        """The same objects, pixel for pixel and with the same names, in any order."""
        assert sorted(found) == self.stems, f"{what}: {sorted(found)}"
        for stem, shapes in found.items():
            expected = [(name, ndimage.binary_fill_holes(m) if fill else m) for name, m in self.shapes(stem)]
            real = [(name, m) for name, m in shapes if name not in ("background", "ignored", "__ignore__")]
            mine, theirs = (sorted((name, (m > 0).tobytes()) for name, m in side) for side in (expected, real))
            assert mine == theirs, f"{what}: {stem} differs"


def make_images(folder: Path) -> None:
    """Every kind of image, beside what Pillow shows for it; and masks of few bits."""
    for part in ("images", "expected", "masks"):
        (folder / part).mkdir()
    y, x = np.mgrid[:24, :33]
    rgb = Image.fromarray(np.dstack([x * 7, y * 10, 250 - x * 3]).astype(np.uint8))
    modes = {"png": "1 L LA P RGB RGBA", "jpg": "L RGB CMYK", "tif": "1 L P RGB RGBA CMYK", "bmp": "L P RGB"}
    for extension, names in {**modes, "webp": "RGB RGBA"}.items():
        for mode in names.split():
            path = folder / "images" / f"{mode}.{extension}"
            image = rgb.convert(mode)
            if mode.endswith("A"):
                image.putalpha(200)
            image.save(path, lossless=True)
            Image.open(path).convert("RGB").save(folder / "expected" / f"{path.name}.png")
    grey = np.asarray(rgb.convert("L"))
    for extension in ("png", "tif"):
        for bits, factor in ((12, 16), (16, 257)):
            Image.fromarray(grey.astype(np.uint16) * factor).save(folder / "images" / f"{bits}.{extension}")
            Image.fromarray(grey).save(folder / "expected" / f"{bits}.{extension}.png")

    Image.fromarray(np.array([[0, 1, 0, 1]], bool)).save(folder / "masks/grey1.png")
    colors = [90, 0, 0, 0, 0, 0, 0, 200, 0, 9, 9, 9]
    cases = [("palette", bits, colors) for bits in (1, 2, 4)] + [("white_first", 1, [255, 255, 255, 0, 0, 0])]
    for name, bits, palette in cases:
        indexed = Image.fromarray(np.arange(4, dtype=np.uint8)[None] % 2**bits)
        indexed.putpalette(palette)
        indexed.save(folder / f"masks/{name}{bits}.png", bits=bits)


def make_coco(folder: Path) -> None:
    """Polygons that cross themselves, leave the image, repeat points and lie on ties."""
    folder.mkdir()
    random = np.random.default_rng(0)
    images, annotations = [], []
    for number in range(400):
        width, height = (int(side) for side in random.integers(1, 60, 2))
        Image.new("L", (width, height)).save(folder / f"{number}.png")
        images.append({"id": number, "file_name": f"{number}.png", "width": width, "height": height})
        reach = random.choice([3, 20, 500])
        parts = [random.uniform(-reach, 50 + reach, 2 * random.integers(3, 9)) for _ in range(random.integers(1, 3))]
        polygons = [np.round(np.append(part, part[: number % 2 * 2]), number % 3).tolist() for part in parts]
        annotations.append({"id": number, "image_id": number, "category_id": 3, "segmentation": polygons})
    content = {"images": images, "annotations": annotations, "categories": [{"id": 3, "name": "thing"}]}
    (folder / "instances.json").write_text(json.dumps(content))


def check_coco(folder: Path, masks: Path) -> None:
    coco, ours = COCO(str(next(folder.rglob("*.json")))), Truth(masks)
    assert len(ours.stems) == len(coco.imgs)
    for image in coco.imgs.values():
        classes, objects = np.zeros((2, image["height"], image["width"]), int)
        annotations = enumerate(coco.imgToAnns[image["id"]], 1)
        shapes = [(number, each["category_id"], coco.annToMask(each) > 0) for number, each in annotations]
        for number, category_id, inside in sorted(shapes, key=lambda entry: -entry[2].sum()):
            classes[inside], objects[inside] = category_id, number
        stem = Path(image["file_name"]).stem
        assert (ours.classes(stem) == classes).all() and (ours.objects(stem) == objects).all(), stem


def read_coco_masks(directory: Path) -> dict[str, list[tuple[str, bytes]]]:
    """Return the sorted class names and whole masks of each image, by its stem."""
    coco = COCO(str(next(directory.rglob("*.json"))))
    return {
        Path(image["file_name"]).stem: sorted(
            (coco.cats[each["category_id"]]["name"], np.packbits(coco.annToMask(each)).tobytes())
            for each in coco.imgToAnns[image["id"]]
        )
        for image in coco.imgs.values()
    }


def check_same_coco_masks(expected: Path, actual: Path) -> None:
    assert read_coco_masks(expected) == read_coco_masks(actual)


def draw_labelme(shape: dict[str, Any], size: tuple[int, int]) -> Array:
    """A shape as Pillow draws it, which is what labelme uses."""
    canvas = Image.new("L", size)
    draw, kind, points = ImageDraw.Draw(canvas), shape["shape_type"], [tuple(point) for point in shape["points"]]
    x, y = points[0]
    if kind == "mask":
        canvas.paste(Image.open(io.BytesIO(base64.b64decode(shape["mask"]))), (int(x), int(y)))
    elif kind in ("circle", "point"):
        radius = 5 if kind == "point" else float(np.hypot(points[1][0] - x, points[1][1] - y))
        draw.ellipse([x - radius, y - radius, x + radius, y + radius], outline=1, fill=1)
    elif kind == "rectangle":
        draw.rectangle(points, outline=1, fill=1)
    elif kind == "polygon":
        draw.polygon(points, outline=1, fill=1)
    else:
        draw.line(points, fill=1, width=10)
    return np.asarray(canvas) > 0


def shapes_of_labelme(path: Path) -> list[tuple[str, Array]]:
    content = json.loads(path.read_text())
    groups: dict[tuple[str, Any], Array] = {}
    for shape in content["shapes"]:
        inside = draw_labelme(shape, (content["imageWidth"], content["imageHeight"]))
        key = shape["label"], shape["group_id"]
        groups[key] = groups.get(key, inside) | inside
    return [(label, inside) for (label, _), inside in groups.items()]


def shapes_of_yolo(folder: Path, stem: str) -> list[tuple[str, Array]]:
    """Datumaro's YOLO reader takes only boxes, so PyYAML and pycocotools read the outlines."""
    description = yaml.safe_load((folder / "data.yaml").read_text())
    width, height = Image.open(folder / description["train"] / f"{stem}.jpg").size
    shapes = []
    for row in (folder / "labels/train" / f"{stem}.txt").read_text().splitlines():
        number, *values = row.split()
        polygon = (np.array(values, float).reshape(-1, 2) * [width, height]).ravel().tolist()
        inside = coco_mask.decode(coco_mask.frPyObjects([polygon], height, width))[:, :, 0]
        shapes.append((description["names"][int(number)], inside))
    return shapes


def check_exports(folder: Path) -> None:
    import datumaro  # Slow to load.

    truth = Truth(folder / "masks")
    coco = COCO(str(folder / "coco/annotations/instances_default.json"))
    for annotation in coco.anns.values():
        rle = coco.annToRLE(annotation)
        assert annotation["area"] == coco_mask.area(rle) and annotation["bbox"] == coco_mask.toBbox(rle).tolist()
        assert annotation["iscrowd"] == 0
    found = {
        Path(image["file_name"]).stem: [
            (coco.cats[each["category_id"]]["name"], coco.annToMask(each)) for each in coco.imgToAnns[image["id"]]
        ]
        for image in coco.imgs.values()
    }
    truth.check(found, "pycocotools")
    truth.check({stem: shapes_of_labelme(folder / "labelme" / f"{stem}.json") for stem in truth.stems}, "labelme")
    truth.check({stem: shapes_of_yolo(folder / "yolo", stem) for stem in truth.stems}, "yolo", fill=True)

    for ours, theirs in {"voc": "voc", "cvat": "voc_instance_segmentation", "cvat-xml": "cvat", "coco": "coco"}.items():
        dataset = datumaro.Dataset.import_from(str(folder / ours), theirs)
        labels = dataset.categories()[datumaro.AnnotationType.label]
        assert all(item.media.data is not None for item in dataset), ours
        masks = {item.id: [each for each in item.annotations if isinstance(each, datumaro.Mask)] for item in dataset}
        found = {stem: [(labels[each.label].name, each.image) for each in masks[stem]] for stem in masks}
        truth.check(found, f"Datumaro on {ours}")


def check_but_outlines(ours: Array, theirs: Array, what: str) -> None:
    on_outline = ndimage.maximum_filter(theirs, 3) != ndimage.minimum_filter(theirs, 3)
    differs = ours != theirs
    assert not (differs & ~on_outline).any() and differs.sum() < 0.15 * on_outline.sum(), f"{what}: {differs.sum()}"


def check_labelme(examples: Path, converted: Path) -> None:
    ours = Truth(converted / "instances")
    names = (examples / "expected/class_names.txt").read_text().splitlines()
    their_id = np.full(256, IGNORED)
    their_id[: len(ours.names)] = [0] + [names.index(name) for name in ours.names[1:]]
    assert len(ours.stems) == 3
    for stem in ours.stems:
        check_but_outlines(
            their_id[ours.classes(stem)], read(examples / f"expected/SegmentationClass/{stem}.png"), stem
        )
        theirs, objects = read(examples / f"expected/SegmentationObject/{stem}.png"), ours.objects(stem)
        pairing = np.array([np.bincount(theirs[objects == n]).argmax() for n in range(objects.max() + 1)])
        assert sorted(pairing) == np.unique(theirs).tolist(), stem
        check_but_outlines(pairing[objects], theirs, f"objects of {stem}")

    shapes = Truth(converted / "shapes")
    expected = np.zeros_like(shapes.classes("primitives"))
    for label, inside in shapes_of_labelme(examples / "shapes/primitives.json"):
        expected[inside] = shapes.names.index(label)
    check_but_outlines(shapes.classes("primitives"), expected, "primitives")


if __name__ == "__main__":
    commands: dict[str, Callable[..., None]] = {
        "make-images": make_images,
        "make-coco": make_coco,
        "coco": check_coco,
        "same-coco-masks": check_same_coco_masks,
        "exports": check_exports,
        "labelme": check_labelme,
    }
    commands[sys.argv[1]](*map(Path, sys.argv[2:]))
