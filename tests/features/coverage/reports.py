"""The same measurements written in each format, and a way to read a project's reports."""

import json
import os

from wideread.domain.progress import Progress
from wideread.features.coverage.reports.read import read_coverage
from wideread.index.index import Index
from wideread.redaction.redactor import Redactor
from wideread.settings import load_settings
from wideread.store.project_cache import project_cache
from wideread.workspace.roots import Roots
from wideread.workspace.scope import Scope
from wideread.workspace.snapshot import take_snapshot


def read(root, named=None, target="."):
    settings, progress = load_settings(os.environ, root), Progress()
    scope, redactor = Scope(Roots.of([root]).resolve(target)), Redactor(settings.rules_dir)
    with project_cache(settings.cache_dir, root, settings.max_index_bytes) as cache:
        snapshot = take_snapshot(scope, settings, redactor, cache, progress)
        return read_coverage(Index(snapshot, cache.documents, progress), named, progress)


def lcov(files):
    return "".join(f"SF:{path}\n{_rows('DA:{},{}', lines)}end_of_record\n" for path, lines in files.items())


def go(files):
    return "mode: count\n" + "".join(
        _rows(path + ":{0}.1,{0}.9 1 {1}", lines) for path, lines in files.items()
    )


def cobertura(files, sources=()):
    row = '<line number="{}" hits="{}"/>'
    classes = "".join(
        f'<class filename="{path}"><lines>{_rows(row, lines)}</lines></class>'
        for path, lines in files.items()
    )
    folders = "".join(f"<source>{source}</source>" for source in sources)
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<coverage><sources>{folders}</sources>'
        f"<packages><package><classes>{classes}</classes></package></packages></coverage>"
    )


def clover(files):
    row = '<line num="{}" count="{}" type="stmt"/>'
    body = "".join(f'<file path="{path}">{_rows(row, lines)}</file>' for path, lines in files.items())
    return f"<coverage><project>{body}</project></coverage>"


def jacoco(files):
    row = '<line nr="{}" ci="{}"/>'
    body = "".join(
        f'<package name="{os.path.dirname(path)}"><sourcefile name="{os.path.basename(path)}">'
        f"{_rows(row, lines)}</sourcefile></package>"
        for path, lines in files.items()
    )
    return f'<!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd"><report>{body}</report>'


def coverage_py(files):
    def entry(lines):
        ran = [line for line, hits in lines.items() if hits]
        return {"executed_lines": ran, "missing_lines": [line for line, hits in lines.items() if not hits]}

    return json.dumps(
        {"meta": {"branch_coverage": False}, "files": {path: entry(lines) for path, lines in files.items()}}
    )


def istanbul(files):
    def entry(lines):
        places = {
            line: {"start": {"line": line, "column": 0}, "end": {"line": line, "column": 9}} for line in lines
        }
        return {"statementMap": places, "s": lines}

    return json.dumps({path: entry(lines) for path, lines in files.items()})


def _rows(row, lines):
    return "".join(row.format(line, hits) + "\n" for line, hits in lines.items())


WRITERS = [lcov, go, cobertura, clover, jacoco, coverage_py, istanbul]
