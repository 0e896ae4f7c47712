"""The names that Swift provides."""

from wideread.languages.tables import Builtins

BUILTINS = Builtins(
    everywhere=(
        "Any AnyObject Array Bool Character Codable Collection Comparable Decodable Dictionary Double "
        "Encodable Equatable Error Float Hashable Identifiable Int MainActor Never Optional Result "
        "Sendable Sequence Set String Task Void assert fatalError precondition print"
    ),
    library=(
        "Data Date DispatchQueue Foundation JSONDecoder JSONEncoder URL URLSession append compactMap "
        "count filter first flatMap forEach isEmpty map reduce"
    ),
)
