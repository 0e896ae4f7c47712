"""One call of `coverage_assess`: read the reports and the tests, and then let a model add its opinion."""

from collections.abc import Iterator
from contextlib import contextmanager

from wideread.domain.errors import Cause, WidereadError
from wideread.domain.text import some_of
from wideread.features.coverage.brief import brief_for, with_opinion
from wideread.features.coverage.reports.model import Coverage
from wideread.features.coverage.reports.read import read_coverage
from wideread.features.coverage.result import result_of
from wideread.features.coverage.study import Study
from wideread.features.coverage.testing.suite import Suite
from wideread.features.coverage.wire import CoverageAssessment, CoverageRequest
from wideread.features.coverage.words import notes
from wideread.index.index import Index
from wideread.toolkit.analysis import Interpreter
from wideread.toolkit.call import Call
from wideread.workspace.roots import Target


def assess(request: CoverageRequest, call: Call) -> CoverageAssessment:
    interpreter = Interpreter(request, call)
    with call.read(request) as index:
        coverage = _coverage(index, request.coverage_data_path, call)
        with _whole_root(index, request, call) as whole:
            study = Study(request, index, Suite(whole), coverage, call.progress)
            computed = result_of(study)
            call.notes.extend(notes(study, computed))
        interpretation = interpreter.run(index, brief_for(computed, index.snapshot))
    return with_opinion(computed, interpretation.opinion).model_copy(update=interpretation.shared_fields)


def _coverage(index: Index, named: str | None, call: Call) -> Coverage:
    coverage = read_coverage(index, named, call.progress)
    if named and not coverage.reports:
        causes = [f"{problem.file}: {problem.cause.rstrip('.')}" for problem in coverage.problems]
        raise WidereadError(Cause.INVALID_ARGUMENT, f"Could not read the coverage report {some_of(causes)}.")
    return coverage


@contextmanager
def _whole_root(index: Index, request: CoverageRequest, call: Call) -> Iterator[Index]:
    """Index the whole root, as the tests of `src` mostly lie outside it. They reach no model."""
    root = call.target.root
    if call.target.path == root and not request.include_patterns:
        yield index
        return
    with call.aside(Target(root, root)).read(request.model_copy(update={"include_patterns": []})) as whole:
        # A target is read even if it is of a kind that is otherwise left out.
        whole.snapshot.files |= index.snapshot.files
        yield whole
