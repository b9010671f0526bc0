"""Write images with personal metadata, and check their exports with Pillow and tifffile.

Run by tests/core/io/metadata_test.cpp. Every personal value contains "SECRET".
"""

import io
import struct
import sys
from pathlib import Path
from typing import Any

import numpy as np
import tifffile
from PIL import ExifTags, Image, ImageCms, ImageOps, PngImagePlugin

Tag = ExifTags.Base
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
XMP = b'<x:xmpmeta xmlns:x="adobe:ns:meta/"><dc:creator>SECRET</dc:creator></x:xmpmeta>'
PERSONAL_TIFF_TAGS = [(tag, "s", 0, "SECRET", False) for tag in (269, 315, 316, 700, 34377, 37724)]


def create_exif(orientation: int) -> Image.Exif:
    exif = Image.Exif()
    exif.update({Tag.Orientation: orientation, Tag.Artist: "SECRET", Tag.Model: "SECRET"})
    exif.get_ifd(ExifTags.IFD.Exif).update(
        {Tag.BodySerialNumber: "SECRET", Tag.MakerNote: b"SECRET", Tag.ColorSpace: 1}
    )
    exif.get_ifd(ExifTags.IFD.GPSInfo).update(
        {ExifTags.GPS.GPSLatitude: (48, 8, 13), ExifTags.GPS.GPSMapDatum: "SECRET"}
    )
    return exif


def encode_segment(marker: int, payload: bytes) -> bytes:
    return struct.pack(">BBH", 0xFF, marker, len(payload) + 2) + payload


def encode_jpeg(image: Image.Image, **options: Any) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", **options)
    return buffer.getvalue()


def write_photographs(directory: Path, image: Image.Image) -> None:
    thumbnail = encode_jpeg(image.resize((8, 8)), comment="SECRET")
    for orientation in range(1, 9):
        options = {"exif": create_exif(orientation), "icc_profile": PROFILE, "dpi": (300, 300), "comment": "SECRET"}
        jpeg = encode_jpeg(image, progressive=orientation % 2, restart_marker_blocks=1, xmp=XMP, **options)
        # A thumbnail, FlashPix, content credentials and IPTC, after the scans; then a second image.
        extras = [(0xE0, b"JFXX\0\x10" + thumbnail), (0xE2, b"FPXR\0SECRET"), (0xEB, b"SECRET"), (0xED, b"SECRET")]
        segments = b"".join(encode_segment(*extra) for extra in extras)
        (directory / f"orientation{orientation}.jpg").write_bytes(jpeg[:-2] + segments + jpeg[-2:] + thumbnail)
    image.convert("CMYK").save(directory / "cmyk.jpg", comment="SECRET")

    # Qt reads an orientation from the thumbnail's IFD, and none from EXIF that follows XMP.
    plain = encode_jpeg(image)
    for orientation in range(2, 9):
        exif = b"Exif\0\0II*\0" + struct.pack("<IHIHHHIII", 8, 0, 14, 1, Tag.Orientation, 3, 1, orientation, 0)
        (directory / f"quirk{orientation}.jpg").write_bytes(
            plain[:2] + encode_segment(0xE1, exif + thumbnail) + plain[2:]
        )
    segments = encode_segment(0xE1, b"http://ns.adobe.com/xap/1.0/\0" + XMP) + encode_segment(
        0xE1, create_exif(6).tobytes()
    )
    (directory / "quirk_xmp_first.jpg").write_bytes(plain[:2] + segments + plain[2:])

    text = PngImagePlugin.PngInfo()
    text.add_text("Author", "SECRET")
    text.add_text("Comment", "SECRET", zip=True)
    text.add_itxt("XML:com.adobe.xmp", XMP.decode())
    text.add(b"prVt", b"SECRET", after_idat=True)
    common: dict[str, Any] = {"exif": create_exif(6), "icc_profile": PROFILE, "dpi": (300, 150)}
    image.save(directory / "rgb.png", pnginfo=text, **common)
    image.convert("P").save(directory / "palette.png", pnginfo=text, transparency=3)
    image.save(directory / "lossless.webp", lossless=True, xmp=XMP, **common)
    translucent = image.convert("RGBA")
    translucent.putalpha(200)
    translucent.save(directory / "lossy.webp", xmp=XMP)
    image.save(directory / "gps.tif", **{**common, "exif": create_exif(3).tobytes()})
    for mode, compression in {"RGB": "jpeg", "P": "tiff_lzw", "1": "group4"}.items():
        image.convert(mode).save(directory / f"{compression}.tif", compression=compression, description="SECRET")


def write_micrographs(directory: Path) -> None:
    planes = np.random.default_rng(0).integers(0, 4096, (3, 40, 48), np.uint16)
    common: dict[str, Any] = {"extratags": PERSONAL_TIFF_TAGS, "software": "SECRET", "photometric": "minisblack"}
    tifffile.imwrite(
        directory / "big.tif",
        planes[0],
        bigtiff=True,
        byteorder=">",
        tile=(16, 16),
        compression="zlib",
        predictor=True,
        metadata={"operator": "SECRET"},
        resolution=(2, 3),
        **common,
    )
    with tifffile.TiffWriter(directory / "thumbnail.tif") as writer:
        writer.write(planes[0], metadata=None, **common)
        writer.write(np.frombuffer(b"SECRET" * 6, np.uint8).reshape(6, 6), subfiletype=1, metadata=None)
    tables = [np.roll(np.arange(768).astype(np.uint8), shift).reshape(3, 256) for shift in range(3)]
    imagej = {
        "axes": "CYX",
        "unit": "um",
        "mode": "composite",
        "user": "SECRET",
        "Info": "SECRET",
        "Labels": ["SECRET"] * 3,
        "LUTs": tables,
        "Ranges": (0, 9, 1, 99, 2, 999),
    }
    for name, order in {"imagej_little.tif": "<", "imagej_big.tif": ">"}.items():
        options: dict[str, Any] = {"imagej": True, "byteorder": order, "resolution": (4, 4), **common}
        tifffile.imwrite(directory / name, planes, metadata=imagej, **options)
    ome = {
        "axes": "CYX",
        "Name": "/home/SECRET/scan",
        "Description": "SECRET",
        "Creator": "SECRET",
        "PhysicalSizeX": 0.25,
        "Channel": {"Name": ["DAPI", "GFP", "RFP"]},
        "MapAnnotation": {"Patient": "SECRET"},
    }
    with tifffile.TiffWriter(directory / "pyramid.ome.tif") as writer:
        writer.write(planes, subifds=1, metadata=ome, **common)
        writer.write(planes[:, ::2, ::2], subfiletype=1, **common)


def write_images(directory: Path) -> None:
    directory.mkdir()
    y, x = np.mgrid[:24, :40]
    write_photographs(directory, Image.fromarray(np.dstack([x * 6, y * 10, 250 - x * 3]).astype(np.uint8)))
    write_micrographs(directory)
    for path in directory.iterdir():
        path.write_bytes(path.read_bytes() + b"SECRET trailer")


def check_with_pillow(original_path: Path, exported_path: Path) -> None:
    original, exported = Image.open(original_path), Image.open(exported_path)
    for tag in (Tag.Orientation, Tag.XResolution):
        assert exported.getexif().get(tag) == original.getexif().get(tag), tag
    exif = exported.getexif()
    assert not exif.get_ifd(ExifTags.IFD.GPSInfo) and Tag.Artist not in exif
    original_fields = original.getexif().get_ifd(ExifTags.IFD.Exif)
    assert exif.get_ifd(ExifTags.IFD.Exif) == {tag: 1 for tag in original_fields if tag == Tag.ColorSpace}
    assert exported.tobytes() == original.tobytes() and exported.getpalette() == original.getpalette()
    for key in ("icc_profile", "dpi", "transparency", "adobe_transform"):
        assert exported.info.get(key) == original.info.get(key), key
    assert not {"xmp", "comment", "Comment"} & exported.info.keys()


def check_with_tifffile(original_path: Path, exported_path: Path) -> None:
    with tifffile.TiffFile(original_path) as original, tifffile.TiffFile(exported_path) as exported:
        expected, actual = original.series[0], exported.series[0]
        assert (actual.kind, actual.axes, actual.dataoffset) == (expected.kind, expected.axes, expected.dataoffset)
        for expected_level, actual_level in zip(expected.levels, actual.levels, strict=True):
            assert np.array_equal(expected_level.asarray(), actual_level.asarray())
        assert exported.pages.first.resolution == original.pages.first.resolution
        if original.imagej_metadata:
            assert exported.imagej_metadata
            assert original.imagej_metadata.keys() - exported.imagej_metadata.keys() == {"user", "Info", "Labels"}
            for key, value in exported.imagej_metadata.items():
                assert np.array_equal(value, original.imagej_metadata[key]), key
        if original.ome_metadata:
            assert exported.ome_metadata
            before, after = (
                tifffile.xml2dict(xml)["OME"]["Image"] for xml in (original.ome_metadata, exported.ome_metadata)
            )
            assert after["Pixels"]["PhysicalSizeX"] == before["Pixels"]["PhysicalSizeX"]
            assert [channel["Name"] for channel in after["Pixels"]["Channel"]] == ["DAPI", "GFP", "RFP"]


def check_upright_copy(original_path: Path, exported_path: Path, has_metadata: bool) -> None:
    original, exported = Image.open(original_path), Image.open(exported_path)
    assert exported.info["icc_profile"] == original.info["icc_profile"] and exported.info["dpi"] == (300, 300)
    assert bool(exported.getexif().get_ifd(ExifTags.IFD.GPSInfo)) == has_metadata
    assert exported.getexif()[Tag.Orientation] == 1
    assert np.abs(np.asarray(ImageOps.exif_transpose(original), int) - np.asarray(exported)).mean() < 3


def check_exports(directory: Path) -> None:
    for original in sorted((directory / "in").iterdir()):
        print(original.name)
        exported = directory / "labelme" / original.name
        if original.name == "thumbnail.tif":
            with tifffile.TiffFile(exported) as tiff:
                assert len(tiff.pages) == 1 and np.array_equal(tiff.asarray(), tifffile.imread(original, key=0))
        elif original.suffix == ".tif" and original.stem not in ("gps", "jpeg", "tiff_lzw", "group4"):
            check_with_tifffile(original, exported)
        elif not original.name.startswith("quirk"):
            check_with_pillow(original, exported)
        if original.name.startswith("orientation"):
            check_upright_copy(original, directory / "masks/images" / original.name, has_metadata=False)
            check_upright_copy(original, directory / "unstripped/images" / original.name, has_metadata=True)


if __name__ == "__main__":
    {"write": write_images, "check": check_exports}[sys.argv[1]](Path(sys.argv[2]))
