"""The names that C# provides."""

from wideread.languages.tables import Builtins

BUILTINS = Builtins(
    everywhere=(
        "Action ArgumentException ArgumentNullException ArgumentOutOfRangeException Array "
        "CancellationToken Console Convert DateTime DateTimeOffset Dictionary Enum Exception File Func "
        "Guid HashSet HttpClient ICollection IDictionary IDisposable IEnumerable IList IReadOnlyList "
        "InvalidCastException InvalidOperationException KeyNotFoundException Lazy List Math "
        "NotImplementedException NotSupportedException NullReferenceException Nullable Object "
        "ObjectDisposedException OperationCanceledException Path Span Stream String System Task Thread "
        "TimeSpan Type Uri ValueTask nameof"
    ),
    library=(
        "Add Any ConfigureAwait Contains Count Dispose Equals First FirstOrDefault GetHashCode GetType "
        "IQueryable Length Microsoft OrderBy Select StringBuilder ToArray ToList ToString TryGetValue "
        "Where"
    ),
)
