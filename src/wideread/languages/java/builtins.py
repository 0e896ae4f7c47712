"""The names that Java provides."""

from wideread.languages.tables import Builtins

BUILTINS = Builtins(
    everywhere=(
        "ArithmeticException ArrayIndexOutOfBoundsException AssertionError AutoCloseable Boolean Byte "
        "CharSequence Character Class ClassCastException ClassLoader ClassNotFoundException Cloneable "
        "Comparable Deprecated Double Enum Error Exception Float FunctionalInterface "
        "IllegalArgumentException IllegalStateException IndexOutOfBoundsException Integer "
        "InterruptedException Iterable Long Math NullPointerException Number NumberFormatException Object "
        "OutOfMemoryError Override Process ProcessBuilder Record Runnable Runtime RuntimeException "
        "SafeVarargs SecurityException Short StackOverflowError String StringBuffer StringBuilder "
        "SuppressWarnings System Thread ThreadLocal Throwable UnsupportedOperationException Void"
    ),
    library=(
        "ArrayDeque ArrayList Arrays BigDecimal Callable Collection Collections Collectors Comparator "
        "CompletableFuture ConcurrentHashMap ConcurrentModificationException Duration ExecutorService "
        "File Files Future HashMap HashSet IOException InputStream Instant Iterator LinkedHashMap "
        "LinkedList List Map NoSuchElementException Objects Optional OutputStream Path Serializable Set "
        "Stream TreeMap add close compareTo contains equals get getClass hashCode isEmpty java javax "
        "length put size toString valueOf"
    ),
)
