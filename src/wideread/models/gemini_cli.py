"""Gemini through the Gemini CLI, used as a plain model: it gets the prompt, and nothing of the user's."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

from wideread import process, process_group
from wideread.domain.errors import Cause, WidereadError
from wideread.domain.progress import Progress
from wideread.domain.text import valid_unicode
from wideread.models import failures, gemini_cli_errors, gemini_cli_isolation, gemini_cli_text
from wideread.models.gemini import WINDOW
from wideread.models.gemini_cli_text import END_REQUEST, Escaped, looks_cut_off, without_end_marker
from wideread.models.interface import Prompt, Reply, Window
from wideread.process_group import Running

# A model's id is never an option, nor special to the cmd.exe that runs `gemini.cmd` on Windows.
_MODEL_ID = re.compile(r"\w[\w.:/@-]*", re.ASCII)
# Past the first the CLI sends nothing, and past the second it cuts its input. Neither is an error to it.
MAX_UTF16_UNITS = 4_180_000
_MAX_INPUT_BYTES = 8 * 1024 * 1024
_MAX_REPLY_BYTES = 4 * 1024 * 1024
_MAX_STDERR_BYTES = 1024 * 1024
_REST_OF_REPORT_SECONDS = 0.5
_PLACE_VARIABLES = (
    "GOOGLE_GEMINI_BASE_URL",
    "GOOGLE_VERTEX_BASE_URL",
    "GOOGLE_CLOUD_PROJECT",
    "GOOGLE_CLOUD_LOCATION",
)


@dataclass(frozen=True)
class GeminiCli:
    """One model, reached by running the `gemini` program."""

    name: str
    variables: Mapping[str, str] = field(repr=False)
    """The keys, endpoints and Vertex settings to pass on."""
    thinking_level: str | None = None
    usual_window: Window = WINDOW

    @property
    def endpoint(self) -> str:
        return " ".join(["gemini-cli", *(self.variables.get(name, "") for name in _PLACE_VARIABLES)])

    def ask_window(self, progress: Progress) -> Window | None:
        return None

    def complete(self, prompt: Prompt, progress: Progress) -> Reply:
        progress.check()
        command = self._command()
        escaped = Escaped.of(valid_unicode(prompt.user))
        self._check_size(prompt, escaped.text)
        system = f"{valid_unicode(prompt.system)}\n\n{END_REQUEST}"
        try:
            return self._reply(prompt, escaped, self._run(command, system, escaped.text.encode(), progress))
        except WidereadError as error:
            raise error.scrubbed(self._without_keys) from None

    def _command(self) -> list[str]:
        model = self.name.removeprefix("gemini-cli:")
        if not _MODEL_ID.fullmatch(model):
            suggestion = "Write gemini-cli:MODEL in WIDEREAD_MODELS."
            raise failures.next_model(f"{self.name!r} does not name a model.", suggestion)
        if not (program := process.find_program("gemini")):
            message = f"{self.name} needs the `gemini` program, which is not on PATH."
            raise failures.next_model(message, gemini_cli_errors.HOW_TO_INSTALL, Cause.CLI_NOT_INSTALLED)
        return [program, "-m", model, "-o", "json", *gemini_cli_isolation.OPTIONS]

    def _check_size(self, prompt: Prompt, text: str) -> None:
        units = len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2
        excess = max(units / MAX_UTF16_UNITS, len(text.encode()) / _MAX_INPUT_BYTES)
        if excess > 1:
            message = f"The prompt is more than {self.name} takes, which is 4.18 million characters or 8 MiB."
            raise failures.too_large(message, prompt.tokens, int(prompt.tokens / excess))

    def _run(self, command: list[str], system: str, stdin: bytes, progress: Progress) -> Running:
        plan = partial(gemini_cli_isolation.launch, command, system, self.variables, self.thinking_level)
        # Streamed output starts by echoing the prompt, with JSON's escapes.
        max_stdout = _MAX_REPLY_BYTES + 3 * len(stdin)
        try:
            with process_group.supervised(
                plan, stdin, max_stdout=max_stdout, max_stderr=_MAX_STDERR_BYTES
            ) as running:
                _wait_for(running, progress)
        except OSError as error:
            raise gemini_cli_errors.cannot_start(self.name, str(error)) from None
        return running

    def _reply(self, prompt: Prompt, escaped: Escaped, ran: Running) -> Reply:
        if ran.overflowed:
            raise failures.endless(self.name)
        output = gemini_cli_text.parse(ran.stdout.text)
        text, has_marker = without_end_marker(escaped.restore(valid_unicode(output.text)))
        reply = Reply.counted(prompt, text, output.input_tokens, output.output_tokens, output.cached_tokens)
        if output.error is not None or not output.finished or ran.exit_code():
            report = gemini_cli_errors.CliReport(output.error, ran.stderr.text, ran.exit_code())
            location = gemini_cli_isolation.vertex_location(self.variables)
            raise gemini_cli_errors.from_report(self.name, report, reply, prompt.tokens, location)
        if not text.strip() and output.sent_nothing:
            message = f"{self.name} sent nothing, as it does when a prompt is larger than the model's window."
            raise failures.too_large(message, prompt.tokens, None)
        if not text.strip():
            raise failures.empty(self.name, reply)
        if not has_marker and looks_cut_off(text, output.output_tokens):
            raise failures.hit_output_limit(self.name, reply)
        return reply

    def _without_keys(self, text: str) -> str:
        for name, value in self.variables.items():
            if name.endswith("_KEY") and len(value) >= 8:
                text = text.replace(value, f"[{name}]")
        return text


def _wait_for(running: Running, progress: Progress) -> None:
    """Wait until the CLI ends, or there is no point in letting it go on."""
    deadline: float | None = None
    while running.exit_code() is None and not running.overflowed:
        if deadline is None and gemini_cli_errors.has_failed(running.stderr.text):
            deadline = time.monotonic() + _REST_OF_REPORT_SECONDS
        if deadline is not None and time.monotonic() > deadline:
            return
        progress.pause()
