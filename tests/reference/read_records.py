"""Decodes the masks of an objects.jsonl as the manual does, and prints each object's id, area and columns."""

import json
import sys
from pathlib import Path

import numpy as np
from pycocotools.mask import decode

for line in Path(sys.argv[1]).read_text().splitlines():
    record = json.loads(line)
    if "mask" in record:
        mask = record["mask"]
        pixels = decode({"size": [mask["width"], mask["height"]], "counts": mask["counts"]}).T
        columns = mask["x"] + np.flatnonzero(pixels.any(axis=0))
        print(f"{record['id']}:{pixels.sum()}:{columns[0]}-{columns[-1] + 1}", end=" ")
