"""The names that JavaScript and TypeScript provide."""

from wideread.languages.tables import Builtins

BUILTINS = Builtins(
    everywhere=(
        "AbortController AbortSignal AggregateError Array ArrayBuffer ArrayLike AsyncGenerator "
        "AsyncIterable AsyncIterableIterator AsyncIterator Atomics Awaited BigInt BigInt64Array Blob "
        "Boolean BroadcastChannel Buffer Capitalize ConstructorParameters CustomEvent DOMException "
        "DOMParser DataView Date Document Element Error EvalError Event EventSource EventTarget Exclude "
        "Extract File FileReader FinalizationRegistry Float32Array Float64Array FormData Function "
        "Generator HTMLElement HTMLInputElement Headers Image Infinity InstanceType Int16Array Int32Array "
        "Int8Array IntersectionObserver Intl Iterable IterableIterator Iterator JSON KeyboardEvent "
        "Lowercase Map Math MessageChannel MouseEvent MutationObserver NaN NoInfer Node NonNullable "
        "Number Object Omit Parameters Partial Pick Promise PromiseLike PropertyKey Proxy RangeError "
        "ReadableStream Readonly ReadonlyArray ReadonlyMap ReadonlySet Record ReferenceError Reflect "
        "RegExp Request RequestInit Required ResizeObserver Response ResponseInit ReturnType Set "
        "SharedArrayBuffer String Symbol SyntaxError TextDecoder TextEncoder TransformStream TypeError "
        "URIError URL URLSearchParams Uint16Array Uint32Array Uint8Array Uppercase WeakMap WeakRef "
        "WeakSet WebAssembly WebSocket Window Worker WritableStream XMLHttpRequest __dirname __filename "
        "alert arguments atob btoa clearImmediate clearInterval clearTimeout console crypto decodeURI "
        "decodeURIComponent document encodeURI encodeURIComponent eval exports fetch global globalThis "
        "history isFinite isNaN localStorage location module navigator parseFloat parseInt performance "
        "process queueMicrotask requestAnimationFrame require self sessionStorage setImmediate "
        "setInterval setTimeout structuredClone undefined window"
    ),
    library=(
        "EventEmitter addEventListener all allSettled apply assert assign at bind call catch charAt "
        "child_process concat constructor endsWith entries events every filter finally find findIndex "
        "flat flatMap forEach freeze fs get has hasOwnProperty http https includes indexOf innerHTML join "
        "keys length map match net os path pop prototype push querySelector race reduce reject replace "
        "replaceAll resolve reverse set shift slice some sort splice split startsWith stream substring "
        "textContent then toLowerCase toString toUpperCase trim unshift url util valueOf values "
        "worker_threads zlib"
    ),
)
