"""Reads one image's labels from a project as another program would, and describes the first pixel."""

import json
import sys
from pathlib import Path

import numpy as np
from PIL import Image

store = Path(sys.argv[1]) / ".deconvnet"
labels = store / "labels" / sys.argv[2]
names = {entry["id"]: entry["name"] for entry in json.loads((store / "project.json").read_bytes())["classes"]}
status = json.loads((labels / "status.json").read_bytes())["status"]
classes = Image.open(labels / "classes.png")
color = np.asarray(classes.convert("RGB"))[0, 0].tobytes().hex()
objects = np.asarray(Image.open(labels / "objects.png"))
print(status, f"{classes.width}x{classes.height}", names[int(np.asarray(classes)[0, 0])], f"#{color}", objects[0, 0])
