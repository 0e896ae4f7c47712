import json
import os

import pytest

from tests.project import SAMPLES
from wideread.domain.progress import Progress
from wideread.features.dependencies.advisories import find_advisories
from wideread.settings import load_settings

PAD = ("npm", "left-pad", "1.0.0")

needs_samples = pytest.mark.skipif(not SAMPLES.is_dir(), reason="needs the public samples")


def find(*pins, progress=None, **options):
    return find_advisories(pins, load_settings(os.environ), progress or Progress(), **options)


def ids(looked, pin=PAD):
    return [advisory.id for advisory in looked.found[pin]]


def save(folder, *records):
    for each in records:
        (folder / f"{each['id']}.json").write_text(json.dumps(each), encoding="utf-8")


def load(file):
    return json.loads(file.read_text(encoding="utf-8"))
