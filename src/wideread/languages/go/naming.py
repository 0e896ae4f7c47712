"""Go's rules for names."""

from wideread.languages.naming import Naming

# A type implements these without saying so, and the standard library often looks for them only at run time.
_OF_STANDARD_INTERFACES = (
    "Accept Addr As Close Deadline Done Enabled Err Error Flush Format Get GoString Handle Header Hijack Is "
    "IsDir Len Less LocalAddr Lock LogValue ModTime Mode Name Network Open Pop Push Read ReadAt ReadByte "
    "ReadDir ReadFrom ReadRune RemoteAddr RoundTrip Scan Seek ServeHTTP Set SetDeadline SetReadDeadline "
    "SetWriteDeadline Size Stat String Sum Swap Sys Temporary Timeout Unlock Unwrap Value WithAttrs WithGroup "
    "Write WriteAt WriteByte WriteHeader WriteString WriteTo"
)

NAMING = Naming(
    reserved=(
        "_ break case chan const continue default defer else fallthrough for func go goto if import init "
        "interface map package range return select struct switch type var"
    ),
    sought=r"(?:init|main|TestMain)$|Test|Benchmark|Example|Fuzz",
    implemented=rf"(?:{_OF_STANDARD_INTERFACES.replace(' ', '|')}|(?:Unm|M)arshal[A-Z]\w+)$",
    capital_exports=True,
)
