"""Running a command in a process of its own, which is killed in the middle of its writes."""

_KILLED = """
import os, sys
from wideread.cli.main import main

left = int(sys.argv.pop(1))

def watch(event, arguments):
    global left
    if event in ("os.rename", "os.link") and str(arguments[0]).endswith("draft"):
        left -= 1
        if not left:
            os.kill(os.getpid(), 9)

sys.addaudithook(watch)
if sys.argv.pop(1) == "beside":
    vars(os).pop("O_TMPFILE", None)
main()
"""


def kill_at(project, file_number, *arguments, drafts="anywhere"):
    """It dies when the draft of that file is whole, and about to take its place. `beside` is as on macOS."""
    done = project.cli(str(file_number), drafts, *arguments, program=_KILLED)
    assert done.returncode in (-9, 9)


def files(project):
    return {
        path.relative_to(project.root).as_posix(): path.read_text()
        for path in project.root.rglob("*")
        if path.is_file() and ".git" not in path.parts
    }
