"""Where JavaScript and TypeScript use a name, and where one can come from unseen."""

from wideread.languages.mentions import Spot
from wideread.languages.name_sources import NameSources, in_places, one_of

_in_an_expression = in_places(
    "arguments array array_type arrow_function.body as_expression assignment_expression.right "
    "assignment_pattern.right augmented_assignment_expression await_expression binary_expression call_expression "
    "class_heritage computed_property_name conditional_type constraint decorator default_type "
    "export_specifier.name export_statement.value expression_statement extends_clause extends_type_clause "
    "for_in_statement.right function_type.return_type generic_type implements_clause index_type_query "
    "intersection_type jsx_closing_element jsx_expression jsx_opening_element jsx_self_closing_element lookup_type "
    "member_expression.object nested_type_identifier.module new_expression non_null_expression object pair.value "
    "parenthesized_expression public_field_definition.value required_parameter.value return_statement "
    "satisfies_expression spread_element subscript_expression switch_case template_substitution ternary_expression "
    "throw_statement tuple_type type_alias_declaration.value type_annotation type_arguments type_query "
    "unary_expression union_type update_expression variable_declarator.value yield_expression"
)


def _is_a_use(spot: Spot) -> bool:
    # `typeof name` is how code asks whether there is such a global.
    is_asked_about = spot.parent.type == "unary_expression" and spot.parent.children[0].type == "typeof"
    return _in_an_expression(spot) and not is_asked_about


_OF_BROWSERS = (
    r"(?:HTML|SVG|CSS|WebGL|RTC|GPU|DOM|IDB|XML|XPath|XR|MIDI|WebTransport|FileSystem)\w* "
    r"(?:Media|Performance|Audio|Video|Speech|Animation|Canvas|Offscreen|Image|Text|Geolocation|Gamepad)(?:[A-Z]\w*)? "
    r"(?:Readable|Writable|Transform|Compression|Decompression)Stream\w* (?:Service|Shared|Dedicated)?Worker\w* "
    r"(?:Intersection|Mutation|Resize|Reporting)(?:Observer\w*|Record) (?:Big)?(?:Int|Uint|Float)\d+\w*Array "
    r"[A-Z]\w*(?:Event|Node|QueuingStrategy) (?:Data|Push|Payment|Style|Navigation|Document|Clipboard)[A-Z]\w* "
    r"(?:Async)?DisposableStack Attr Cache CacheStorage CharacterData Client Clipboard Comment Credential Crypto "
    "CryptoKey CustomElementRegistry ElementInternals FileList FileReaderSync FontFace Highlight History "
    "KeyframeEffect Location Lock MathMLElement MessagePort NamedNodeMap Navigator NodeFilter NodeList Notification "
    "OfflineAudioContext Option Path2D Permissions PublicKeyCredential Range Screen Selection ShadowRoot Storage "
    "SubtleCrypto SuppressedError Temporal Touch TouchList TreeWalker URLPattern VTTCue ValidityState ViewTransition "
    "VisualViewport XSLTProcessor (?:add|remove)EventListener blur caches (?:cancel|request)IdleCallback "
    "cancelAnimationFrame clients close confirm cookieStore createImageBitmap crossOriginIsolated customElements "
    "devicePixelRatio dispatchEvent escape event focus frameElement frames getComputedStyle getSelection "
    "importScripts indexedDB (?:inner|outer)(?:Height|Width) isSecureContext matchMedia name on[a-z]+ open opener "
    r"origin page[XY]Offset parent postMessage print prompt reportError scheduler screen(?:[A-Z]\w*)? "
    "scroll(?:By|To|X|Y)? speechSynthesis status stop top unescape visualViewport"
)
_OF_TOOLS = (
    r"\$\w* _ __\w+ Astro Bun Cypress Deno Fragment JSX NodeJS QUnit React browser chrome cy define gc jQuery "
    "(?:before|after)(?:All|Each)? assert context [fx]?(?:describe|it|test) expect fail jasmine jest pending spyOn "
    "assertType chai expectTypeOf onTest(?:Failed|Finished) suite(?:Setup|Teardown) vitest "
    "specify suite vi define(?:Props|Emits|Expose|Options|Slots|Model) withDefaults"
)
NAME_SOURCES = NameSources(
    _is_a_use,
    provided=one_of(
        _OF_BROWSERS,
        _OF_TOOLS,
        "ArrayBufferLike ArrayBufferView BodyInit BufferEncoding BufferSource HeadersInit IteratorResult "
        "PropertyDescriptor RegExp(?:Exec|Match)Array RequestInfo TemplateStringsArray ThisParameterType ThisType "
        "Algorithm Body Console Disposable Keyframe Plugin Report Transferable Transformer Uncapitalize "
        "bigint const intrinsic this",
    ),
    members=one_of(
        r"__\w+__ apply bind call cause constructor hasOwnProperty isPrototypeOf length message name "
        "propertyIsEnumerable prototype stack toLocaleString toString valueOf captureStackTrace"
    ),
    plain_bases=r"Object|(?:Type|Range)?Error",
    unlisted=r"\w+\.@type|[A-Z][A-Z\d_]+",
    makes_names=r"(?<![.\w])(?:eval\(|with \()|<reference |\{#snippet|@flow\b|\bimportScripts\(",
    makes_members=r"\bObject\.(?:assign|define\w+|setPrototypeOf)\(|\bnew Proxy\b|\bthis\["
    r"|\[\w+: \w+\]|\A\s*@|\(this[,)]",
    makes_a_global=r"\b(?:global|globalThis|window|self)\b(?: as \w+\))?\W{1,2}NAME\b"
    r"|\bdeclare (?:const|let|var|function|class|enum|namespace|type|interface) NAME\b"
    r"|/\*\s*globals?\b.*\bNAME\b|\bstubGlobal\(.NAME\b|\bNAME['\"]?: *['\"](?:readonly|writable)",
    attaches=r"(?<!\bthis)\.NAME\s*[?|]*=(?!=)|defineProperty\(.*['\"]NAME['\"]|['\"]NAME['\"] in ",
    optional_import=r"(?:\btry\s*\{[^{}]*|@ts-(?:ignore|expect-error).*\n.*)\Z",
    manifests=r"package\.json|deno\.jsonc?|import_map\.json",
    generators=r'auto-?import|"nuxt"|"nitro(?:pack)?"|"wxt"|"meteor"',
)
