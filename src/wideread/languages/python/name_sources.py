"""Where Python uses a name, and where one can come from unseen."""

from wideread.languages.mentions import Spot
from wideread.languages.name_sources import NameSources, in_places, one_of

_in_an_expression = in_places(
    "argument_list assert_statement assignment.right attribute.object augmented_assignment await binary_operator "
    "boolean_operator call comparison_operator conditional_expression decorator default_parameter.value "
    "dictionary_splat elif_clause except_clause expression_list expression_statement for_in_clause.right "
    "for_statement.right generator_expression generic_type if_clause if_statement interpolation "
    "keyword_argument.value lambda.body list list_comprehension list_splat match_statement named_expression.value "
    "not_operator pair parenthesized_expression raise_statement return_statement set set_comprehension slice "
    "subscript tuple type typed_default_parameter.value unary_operator while_statement with_item yield"
)


def _is_a_use(spot: Spot) -> bool:
    if spot.parent.type == "as_pattern":
        return spot.parent.named_child(0) == spot.node
    # `def first[T]` and `type Pair[T] = …` declare names in the shape of a type.
    declares = any(
        spot.at in range(*part.byte_range)
        for node in spot.around
        if (
            part := node.child_by_field_name(
                "left" if node.type == "type_alias_statement" else "type_parameters"
            )
        )
    )
    return _in_an_expression(spot) and not declares


NAME_SOURCES = NameSources(
    _is_a_use,
    provided=r"__\w+__|_|reveal_type|reveal_locals|exit|quit|help|copyright|credits|license",
    members=one_of(
        r"__\w+__ _[A-Za-z]\w*__\w+ _\w+_ mro register name value _asdict _replace _make _fields _field_defaults",
        *dir(OSError),
        *dir(tuple),
    ),
    plain_bases=r"object|ABC|Generic|Protocol|NamedTuple|Enum|Flag|Exception|(?:Value|Runtime|Type|Key|OS)Error",
    # Code that also runs on Python 2 uses these in one branch.
    unlisted=r"(?:basestring|long|raw_input|unichr|unicode|xrange)(?:\.\()?",
    makes_names=r"\b(?:globals|locals|vars)\(\)(?:\[|\.(?:update|setdefault))|[(,=] *globals\(\)|(?<![.\w])exec\("
    r"|sys\.modules\[__name__|^\s*def __getattr__\(\w+(?::[^,]+)?\)|^__getattr__\b"
    r"|\b(?:__path__|global_enum|_convert_)\b|\bexcept\b.*\bNameError\b",
    makes_members=r"__(?:getattr|getattribute|setattr|get|dict)__|\b(?:setattr|vars)\(|\bdef __new__"
    r"|__class__\s*=|\bmetaclass\s*=\s*(?!(?:abc\.)?ABCMeta)"
    r"|(?:\A|\n)@(?!(?:\w+\.)?(?:dataclass|final|total_ordering|unique|runtime_checkable)\b)|\A\s+@",
    makes_a_global=r"builtins\W+(?:__dict__\W+)?NAME\b|^global [\w, ]*\bNAME\b",
    attaches=r"(?<!\bself)\.NAME\s*(?::[^=]+)?=(?!=)|(?:attr|patch(?:\.object)?)\(.*['\".]NAME['\"]"
    r"|^global [\w, ]*\bNAME\b",
    optional_import=r"\b(?:try|except|suppress|raises|if|elif|else)\b.*:.*\n(?:[ \t].*\n|\n)*[ \t]+\Z",
    manifests=r"pyproject\.toml|setup\.(?:py|cfg)|Pipfile|tox\.ini|environment\.ya?ml|.*requirements.*\.(?:txt|in)",
    well_known_packages=one_of(
        "aiofiles anthropic anyio attr attrs boto3 botocore bs4 certifi colorama cryptography cv2 dateutil dotenv",
        "google grpc httpx hypothesis jsonschema jwt loguru lxml markdown matplotlib mock networkx openai openpyxl",
        "orjson packaging paramiko PIL platformdirs plotly polars psutil psycopg2? pyarrow pygame pygments pymongo",
        "pymysql pytz redis requests rich scipy seaborn selenium serial setuptools six structlog sympy tabulate",
        "tenacity toml tomli tqdm transformers trio typing_extensions urllib3 uvicorn websockets yaml",
    ),
)
