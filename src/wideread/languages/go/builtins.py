"""The names that Go provides."""

from wideread.languages.tables import Builtins

BUILTINS = Builtins(
    everywhere=(
        "any append bool byte cap clear close comparable complex complex128 complex64 copy delete error "
        "float32 float64 imag int int16 int32 int64 int8 len make max min new panic print println real "
        "recover rune string uint uint16 uint32 uint64 uint8 uintptr"
    ),
    library=(
        "Close Context Done Err Error GOARCH GOMAXPROCS GOOS Lock Mutex RLock RWMutex Read Reader "
        "ServeHTTP String Unlock Unwrap WaitGroup Write Writer atomic bufio bytes context errors exec "
        "filepath fmt http init io json log maps math net os reflect regexp runtime slices slog sort sql "
        "strconv strings sync testing time unsafe url"
    ),
)
