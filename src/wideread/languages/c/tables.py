"""What the analyses look for in C and C++: metrics, entry points, calls and tests."""

from wideread.languages.tables import AND_OR, C_FLOW, EntryPatterns, MetricNodes, ReviewNodes, SecurityNodes
from wideread.languages.testing import Customs, Framework, named

METRICS = MetricNodes(
    function="(function_definition body: (_))",
    decision=f"{C_FLOW} {AND_OR} (case_statement value: (_)) (conditional_expression)",
    comment="(comment)",
    imports="(preproc_include)",
)
REVIEW = ReviewNodes(loop="(for_statement)", call="(call_expression)")
CPP_METRICS = METRICS._replace(
    decision=f'{METRICS.decision} (for_range_loop) (catch_clause) (binary_expression operator: ["and" "or"])'
)
CPP_REVIEW = REVIEW._replace(loop="(for_statement) (for_range_loop)", detail="(catch_clause)")
SECURITY = SecurityNodes("c", call="call_expression", define="function_definition")
ENTRY_POINTS = EntryPatterns(
    [("main", "main", r"^(?:(?:static |extern )?(?:int|void)\s++)(?P<symbol>w?main)\s*+\([^;{]{0,300}\{")]
)
LIBRARIES = "Boost=boost, Qt=QtCore QtWidgets QObject, GTK=gtk, GoogleTest=gtest"
CUSTOMS = Customs(
    usual=Framework("", "gcovr --cobertura coverage.xml # after running tests built with --coverage"),
    in_tests={"GoogleTest": "gtest", "Catch2": r"catch2|catch\.hpp"},
    new_test=named("tests/{stem}_test{ending}"),
    tests_import_code=False,
)
