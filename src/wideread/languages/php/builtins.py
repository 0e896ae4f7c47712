"""The names that PHP provides."""

from wideread.languages.tables import Builtins

BUILTINS = Builtins(
    everywhere=(
        "ArrayAccess Closure Countable DateTime DateTimeImmutable Error Exception Generator "
        "InvalidArgumentException Iterator LogicException PDO RuntimeException Stringable Throwable "
        "Traversable TypeError array_filter array_key_exists array_keys array_map array_merge "
        "array_values count empty explode file_get_contents htmlspecialchars implode in_array is_array "
        "is_string isset json_decode json_encode preg_match preg_replace serialize sprintf stdClass "
        "str_contains str_replace strlen strpos substr trim unserialize"
    ),
    library="__call __construct __destruct __get __invoke __set __toString",
)
