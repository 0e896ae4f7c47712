"""The names that C and C++ provide."""

from wideread.languages.tables import Builtins

BUILTINS = Builtins(
    everywhere="NULL size_t std",
    library=(
        "EINTR EINVAL ENOMEM EOF FILE abort assert atoi calloc close errno exit fclose fopen fprintf "
        "fread free fwrite int32_t int64_t malloc map memcmp memcpy memmove memset move mutex open printf "
        "push_back read realloc shared_ptr snprintf sprintf stderr stdin stdout strcat strcmp strcpy "
        "string strlen strncmp strncpy strtol uint32_t uint64_t uint8_t unique_ptr vector write"
    ),
)
