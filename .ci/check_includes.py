"""Fails if a file of core/, ui/ or app/ includes a header of a target that its own target does not link directly."""

import json
import re
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
INCLUDE_PATTERN = re.compile(r'^#include "((?:core|ui|app)/[^"]+)"', re.MULTILINE)


def read_targets(build_directory: Path) -> list[dict[str, Any]]:
    """The product's targets, from CMake's file API."""
    reply = build_directory / ".cmake/api/v1/reply"
    index = json.loads(max(reply.glob("index-*.json")).read_text())
    codemodel = next(entry["jsonFile"] for entry in index["objects"] if entry["kind"] == "codemodel")
    entries = json.loads((reply / codemodel).read_text())["configurations"][0]["targets"]
    targets = [json.loads((reply / entry["jsonFile"]).read_text()) for entry in entries]
    # Plug-ins only share headers with the library that loads them.
    return [
        target
        for target in targets
        if target["paths"]["source"] in ("core", "ui", "app") and target["type"] in ("STATIC_LIBRARY", "EXECUTABLE")
    ]


def find_violations(targets: list[dict[str, Any]]) -> list[str]:
    owner_by_file = {
        source["path"]: target
        for target in targets
        for source in target["sources"]
        if re.fullmatch(r"(core|ui|app)/.*\.(h|cpp)", source["path"])
    }
    if not owner_by_file:
        return ["CMake's file API lists no source files"]
    violations = []
    for file, target in owner_by_file.items():
        allowed_ids = {target["id"], *(library.get("id") for library in target.get("linkLibraries", []))}
        for header in INCLUDE_PATTERN.findall((ROOT / file).read_text()):
            owner = owner_by_file.get(header)
            if owner is None:
                violations.append(f"{file}: includes {header}, which belongs to no library")
            elif owner["id"] not in allowed_ids:
                violations.append(f"{file}: includes {header}, but {target['name']} does not link {owner['name']}")
    return violations


if __name__ == "__main__":
    sys.exit("\n".join(find_violations(read_targets(Path(sys.argv[1])))) or None)
