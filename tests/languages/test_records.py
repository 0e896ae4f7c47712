"""Every record names aspects that exist, and none is imported before it is needed."""

import subprocess
import sys
from pathlib import Path

import pytest

from wideread import languages
from wideread.languages import LANGUAGES

FOLDERS = {path.parent.name for path in Path(languages.__file__).parent.glob("*/__init__.py")}


@pytest.mark.parametrize("language", LANGUAGES, ids=lambda language: language.files[0])
def test_every_aspect_loads(language):
    aspects = filter(callable, [*language._replace(variant=None), *(language.imports or ())])
    assert all(load() for load in aspects)


def test_every_folder_is_listed_and_no_file_name_is_claimed_twice():
    files = [file for language in LANGUAGES for file in language.files]
    assert {language.name for language in LANGUAGES} >= FOLDERS
    assert len(files) == len(set(files))
    assert not any(map(languages.plain_language_of, files))


def test_reading_one_aspect_imports_no_other():
    code = (
        "import sys; from wideread.index.imports.extractor import IMPORTS;"
        "IMPORTS.run('a.kt', 'import a.B', None); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    aspects = [name for name in loaded if name.startswith("wideread.languages.") and name.count(".") > 2]
    assert aspects == ["wideread.languages.java.imports"]
    assert "tree_sitter" not in loaded
