"""The names that Ruby provides."""

from wideread.languages.tables import Builtins

BUILTINS = Builtins(
    everywhere=(
        "ArgumentError Array Class Comparable Dir ENV Enumerable Exception File Float Hash IO Integer "
        "Kernel KeyError Module Mutex NameError NoMethodError NotImplementedError Object Proc Range "
        "Regexp RuntimeError Set StandardError String Struct Symbol Thread Time TypeError attr_accessor "
        "attr_reader attr_writer extend include lambda loop private proc puts raise require "
        "require_relative"
    ),
    library=(
        "JSON define_method dup each fetch freeze initialize inspect instance_eval map method_missing new "
        "public_send reduce reject respond_to select send to_a to_h to_i to_s to_sym"
    ),
)
