"""`help`: what the tools do and take."""

import re
from difflib import get_close_matches
from typing import Any

from pydantic import Field

from wideread.domain.markdown import code_span
from wideread.domain.results import Result, Wire, absent_when_none
from wideread.domain.text import to_json
from wideread.runner.advice import Advice, advise, fitting_tools
from wideread.toolkit.call import Call
from wideread.toolkit.record import Tool
from wideread.toolkit.requests import FreeText, Request
from wideread.workspace.survey import Survey

_MOST_SUGGESTED = 3


class HelpRequest(Request):
    """The arguments of `help`."""

    query: FreeText = Field("", description="A tool's name, or what you want to do.")


class Argument(Wire):
    """One argument of a tool."""

    name: str
    type: str
    required: bool
    description: str


class Description(Wire):
    """One tool, with its arguments."""

    name: str
    command: str
    summary: str
    arguments: list[Argument]


class Help(Result):
    """The result of `help`: the tools that were asked about, and any advice."""

    advice: Advice | None = absent_when_none("For a query that describes a task.")
    tools: list[Description]


def describe_tools(request: HelpRequest, call: Call) -> Help:
    toolbox, query = call.toolbox, call.redact(request.query.strip())
    call.notes.extend(toolbox.problems)
    tools = [tool for tool in toolbox.offered.values() if tool.level < 3 or tool.name in toolbox.listed]
    if not query:
        return Help(tools=list(map(describe, tools)))
    if named := [tool for tool in toolbox.offered.values() if query in (tool.name, tool.command)]:
        return Help(tools=list(map(describe, named)))
    if near := _near(query, tools):
        call.notes.append(
            f"There is no tool {query}. Did you mean {' or '.join(tool.name for tool in near)}?"
        )
        return Help(tools=list(map(describe, near)))
    # Advice goes by what the project holds, so there must be one.
    call.roots.resolve(".")
    fitting = fitting_tools(query, tools, Survey(call.roots.folders))
    advice = advise(query, fitting, call)
    words = set(re.findall(r"\w+", query))
    related = [tool for tool in tools if tool not in fitting and tool.name in {advice.tool, *words}]
    return Help(advice=advice, tools=list(map(describe, [*fitting[:_MOST_SUGGESTED], *related])))


def _near(query: str, tools: list[Tool[Any, Any]]) -> list[Tool[Any, Any]]:
    """The tools whose name a query of one word just misses."""
    if not re.fullmatch(r"[\w-]{1,80}", query):
        return []
    by_name = {name.lower(): tool for tool in tools for name in (tool.name, tool.command)}
    return list(
        dict.fromkeys(by_name[name] for name in get_close_matches(query.lower(), by_name, cutoff=0.8))
    )


def describe(tool: Tool[Any, Any]) -> Description:
    schema = tool.input_schema()
    arguments = [
        Argument(
            name=name,
            type=" | ".join(details.get("enum", [details["type"]])),
            required=name in schema.get("required", []),
            description=details.get("description", ""),
        )
        for name, details in schema["properties"].items()
    ]
    return Description(name=tool.name, command=tool.command, summary=tool.summary, arguments=arguments)


def render(result: Help) -> str:
    sections = [
        f"## {tool.name}\n\n{tool.summary}\n\n" + "\n".join(map(_render_argument, tool.arguments))
        for tool in result.tools
    ]
    if advice := result.advice:
        call = f" Call `{advice.tool}` with {code_span(to_json(advice.arguments))}." if advice.tool else ""
        sections.insert(0, advice.reason + call)
    return "\n\n".join(sections)


def _render_argument(argument: Argument) -> str:
    return f"- `{argument.name}` ({argument.type}{', required' * argument.required}): {argument.description}"


TOOL = Tool(
    name="help",
    command="help",
    summary="Describe wideread's tools, listed or not. Given a task, say which fits, or to do it yourself.",
    request=HelpRequest,
    result=Help,
    run=describe_tools,
    render=render,
    main_argument="query",
    saved=False,
)
