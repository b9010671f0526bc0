"""Reads a folder's files with the safetensors package, and writes ours.safetensors again as theirs.safetensors."""

import sys
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load, save_file

folder = Path(sys.argv[1])
tensors = load((folder / "ours.safetensors").read_bytes())
assert tensors["scalar"].shape == () and tensors["scalar"] == np.float32(1)
assert tensors["empty"].shape == (0, 3)
assert tensors["bytes"].tolist() == [1, 2, 3]
assert tensors["shorts"].tolist() == [[1], [256]]
with safe_open(folder / "ours.safetensors", "numpy") as ours:
    save_file(tensors, folder / "theirs.safetensors", ours.metadata())

for file in folder.glob("good-*"):
    load(file.read_bytes())
for file in folder.glob("bad-*"):
    try:
        load(file.read_bytes())
    except SafetensorError:
        continue
    sys.exit(f"{file.name} was read")
