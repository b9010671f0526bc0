"""Writes 16-bit and multi-page TIFFs as microscopes' programs do, and checks those that the product writes.

Every page is a ramp whose first pixel, 100 times the page's number, tells which page it is.
"""

import sys
from pathlib import Path

import numpy as np
import tifffile
from numpy.typing import NDArray
from PIL import Image


def pages(count: int) -> NDArray[np.uint16]:
    ramp = np.arange(40 * 50).reshape(40, 50)
    return np.stack([ramp + 100 * (page + 1) for page in range(count)]).astype(np.uint16)


def write(folder: Path) -> None:
    one, three, six = pages(1)[0], pages(3), pages(6)
    tifffile.imwrite(folder / "plain.tif", one)
    tifffile.imwrite(folder / "big_endian.tif", one, byteorder=">")
    tifffile.imwrite(folder / "tiled.tif", one, tile=(16, 32), compression="zlib", predictor=True)
    tifffile.imwrite(folder / "strips.tif", one, rowsperstrip=7, bigtiff=True)
    tifffile.imwrite(folder / "signed.tif", one.astype(np.int16) - 1000)
    tifffile.imwrite(folder / "turned.tif", one[::-1, ::-1], extratags=[(274, "H", 1, 3, True)])
    with tifffile.TiffWriter(folder / "thumbnail.tif") as writer:
        writer.write(one)
        writer.write(one[::4, ::4], subfiletype=1)

    tifffile.imwrite(folder / "planar.tif", three, photometric="rgb", planarconfig="separate")
    tifffile.imwrite(folder / "rgb.tif", np.moveaxis(three, 0, -1), photometric="rgb")
    tifffile.imwrite(
        folder / "samples.tif", np.moveaxis(three[:2], 0, -1), planarconfig="contig", photometric="minisblack"
    )
    tifffile.imwrite(folder / "stack.tif", three, photometric="minisblack")
    frames = [Image.fromarray(page) for page in three]
    frames[0].save(folder / "pillow.tif", save_all=True, append_images=frames[1:], compression="tiff_lzw")
    frames = [Image.new("RGB", (50, 40), (level,) * 3) for level in (100, 200)]
    frames[0].save(folder / "colour_pages.tif", save_all=True, append_images=frames[1:])
    tifffile.imwrite(folder / "slices.tif", three, imagej=True, metadata={"axes": "ZYX"})
    tifffile.imwrite(folder / "channels.tif", three[:2], imagej=True, metadata={"axes": "CYX"})
    tifffile.imwrite(folder / "hyper.tif", six.reshape(3, 2, 40, 50), imagej=True, metadata={"axes": "ZCYX"})
    tifffile.imwrite(
        folder / "z_first.ome.tif",
        six.reshape(2, 3, 40, 50),
        metadata={"axes": "CZYX", "PhysicalSizeZ": 2.0},
        photometric="minisblack",
    )
    levels = (three[:, :1, :1] // 10 + 0 * three).astype(np.uint8)
    tifffile.imwrite(folder / "bytes_big_endian.tif", levels, photometric="minisblack", byteorder=">")
    tifffile.imwrite(folder / "bytes_bigtiff.tif", levels, photometric="minisblack", bigtiff=True)
    tifffile.imwrite(folder / "long.tif", pages(9), photometric="minisblack")
    tifffile.imwrite(folder / "unindexed.tif", three, imagej=True, truncate=True, metadata={"axes": "ZYX"})

    for name in ("images", "masks"):
        (folder / "set" / name).mkdir(parents=True)
    tifffile.imwrite(folder / "set/images/a.tif", six.reshape(3, 2, 40, 50), imagej=True, metadata={"axes": "ZCYX"})
    tifffile.imwrite(
        folder / "set/masks/a.tif", (three[:, :1, :1] // 100 + 0 * three - 1).astype(np.uint8), photometric="minisblack"
    )
    (folder / "set/classes.txt").write_text("background\none\ntwo\n")


def check(folder: Path) -> None:
    for plane, name in enumerate(("a", "a_plane2", "a_plane3")):
        with tifffile.TiffFile(folder / "images" / f"{name}.tif") as tiff:
            assert tiff.series[0].axes == "CYX", tiff.series[0].axes
            np.testing.assert_array_equal(tiff.asarray(), pages(6)[2 * plane : 2 * plane + 2])
        assert np.all(np.asarray(Image.open(folder / "masks" / f"{name}.png")) == plane)


if __name__ == "__main__":
    {"write": write, "check": check}[sys.argv[1]](Path(sys.argv[2]))
