"""Sheets for blind labelling: every system's work, shuffled together with no names."""

import csv
import random
from collections.abc import Iterable
from pathlib import Path


def labels_of(items: Iterable[tuple[str, str]], path: Path) -> dict[tuple[str, str], bool]:
    """Writes the sheet again, keeping its labels, and gives those that are 1 or 0.

    An item is what was asked for and what was written.
    """
    given = {}
    if path.exists():
        with path.open(encoding="utf-8", newline="") as file:
            rows = csv.DictReader(file, delimiter="\t")
            given = {(row["asked"], row["written"]): row["label"].strip() for row in rows}
    shuffled = sorted({*items, *(item for item, label in given.items() if label)})
    random.Random(0).shuffle(shuffled)
    with path.open("w", encoding="utf-8", newline="") as file:
        sheet = csv.writer(file, delimiter="\t", lineterminator="\n")
        sheet.writerow(("label", "asked", "written"))
        sheet.writerows((given.get(item, ""), *item) for item in shuffled)
    return {item: label == "1" for item, label in given.items() if label in ("0", "1")}
