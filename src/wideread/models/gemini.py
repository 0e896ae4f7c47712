"""Gemini through Google's SDK: the Gemini API, or Vertex."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from wideread.domain.progress import Progress
from wideread.domain.text import valid_unicode
from wideread.models import failures, gemini_errors
from wideread.models.interface import Prompt, Reply, Window

if TYPE_CHECKING:
    from google.genai import Client
    from google.genai.types import GenerateContentResponse
    from httpx2 import AsyncClient

WINDOW = Window(1_048_576)
_MAX_REPLY_BYTES = 4 * 1024 * 1024


@dataclass(frozen=True)
class Vertex:
    """The Google Cloud project and location, as far as they are set."""

    project: str | None
    location: str | None


@dataclass(frozen=True)
class Gemini:
    """One model of the Gemini API, or of Vertex."""

    name: str
    key: str | None = field(repr=False)
    base_url: str | None
    vertex: Vertex | None = None
    thinking_level: str | None = None
    usual_window: Window = WINDOW

    @property
    def endpoint(self) -> str:
        return f"{self.base_url} {self.vertex}"

    def ask_window(self, progress: Progress) -> Window | None:
        from wideread.models import http

        # Vertex does not tell.
        return None if self.vertex else http.look_up(self._window, self.name, progress)

    def complete(self, prompt: Prompt, progress: Progress) -> Reply:
        import httpx2
        from google.auth.exceptions import GoogleAuthError, TransportError
        from google.genai import errors

        from wideread.models import http

        variable = "GOOGLE_VERTEX_BASE_URL" if self.vertex else "GOOGLE_GEMINI_BASE_URL"
        try:
            chunks = http.run(partial(self._stream, prompt), self.name, progress, _MAX_REPLY_BYTES)
        except errors.APIError as error:
            raise gemini_errors.from_status(
                self.name, error.code, error.details, prompt.tokens, self._location
            ) from None
        except (httpx2.HTTPError, TransportError) as error:
            raise failures.unreachable(self.name, error, variable) from None
        except GoogleAuthError as error:
            suggestion = "Run `gcloud auth application-default login`, or set GOOGLE_APPLICATION_CREDENTIALS."
            raise failures.bad_key(f"Vertex has no usable credentials: {error}", suggestion) from None
        except (ValueError, TypeError, AttributeError, RecursionError):
            # How the SDK fails on a body that is not the JSON that it expects.
            raise failures.garbled(self.name, variable) from None
        return self._reply(prompt, chunks)

    @property
    def _location(self) -> str | None:
        return (self.vertex.location or "global") if self.vertex else None

    def _client(self, http: "AsyncClient") -> "Client":
        from google import genai
        from google.genai import types

        from wideread.models.http import tls

        options = types.HttpOptions(
            base_url=self.base_url,
            # The `-latest` aliases exist only there.
            api_version="v1beta" if self.name.endswith("-latest") and not self.vertex else None,
            # Left to itself the SDK would use aiohttp where that is installed, and raise other errors.
            httpx_async_client=http,
            client_args={"verify": tls()},
            async_client_args={"ssl": tls()},
        )
        access: dict[str, Any] = {"api_key": self.key}
        if self.vertex and self.vertex.project:
            access = {"project": self.vertex.project, "location": self._location}
        return genai.Client(enterprise=self.vertex is not None, http_options=options, **access)

    async def _window(self, http: "AsyncClient") -> Window | None:
        from google.genai import errors

        with self._client(http) as client:
            try:
                model = await client.aio.models.get(model=self.name)
            except errors.APIError:
                return None
        size = model.input_token_limit
        return Window(size, model.output_token_limit or WINDOW.output) if size else None

    async def _stream(self, prompt: Prompt, http: "AsyncClient") -> list["GenerateContentResponse"]:
        from google.genai import types

        level = self.thinking_level
        thinking = types.ThinkingConfig(thinking_level=types.ThinkingLevel(level)) if level else None
        config = types.GenerateContentConfig(
            system_instruction=prompt.system,
            thinking_config=thinking,
            # Each continuation sends and bills the whole prompt again, so it must pass the spending caps.
            automatic_continuation=False,
            continuation_token=prompt.continuation.token if prompt.continuation else None,
            automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
        )
        with self._client(http) as client:
            models = client.aio.models
            stream = await models.generate_content_stream(
                model=self.name, contents=prompt.user, config=config
            )
            return [chunk async for chunk in stream]

    def _reply(self, prompt: Prompt, chunks: list["GenerateContentResponse"]) -> Reply:
        for chunk in chunks:
            if chunk.prompt_feedback and chunk.prompt_feedback.block_reason:
                raise failures.blocked(self.name, "the prompt", chunk.prompt_feedback.block_reason.value)
        candidates = [chunk.candidates[0] for chunk in chunks if chunk.candidates]
        parts = [
            part for candidate in candidates if candidate.content for part in candidate.content.parts or []
        ]
        text = valid_unicode("".join(part.text for part in parts if part.text and not part.thought))
        finish = next(
            (candidate.finish_reason.value for candidate in reversed(candidates) if candidate.finish_reason),
            None,
        )
        reply = Reply.counted(prompt, text, *_counts(chunks))
        if prompt.continuation:
            reply = replace(reply, text=prompt.continuation.text + text)
        tokens = [candidate.continuation_token for candidate in candidates if candidate.continuation_token]
        if finish == "CONTINUATION" and tokens:
            raise failures.Paused(self.name, reply, tokens[-1])
        if finish != "STOP" or not reply.text.strip():
            raise gemini_errors.from_finish(self.name, finish, reply)
        return reply


def _counts(chunks: list["GenerateContentResponse"]) -> tuple[int | None, int | None, int | None]:
    """Return the input, output and cached tokens, as far as the service gave them."""
    usage = next((chunk.usage_metadata for chunk in reversed(chunks) if chunk.usage_metadata), None)
    if not usage:
        return None, None, None
    output = (usage.candidates_token_count or 0) + (usage.thoughts_token_count or 0)
    return usage.prompt_token_count, output, usage.cached_content_token_count
