"""Writing edits as a model would."""


def format_a(path, old, new, line=None, fence="```"):
    body = "".join(part + "\n" for part in ("OLD:", old, "NEW:", new) if part)
    return f"**FILE: {path}{f':{line}' if line else ''}**\n{fence}\n{body}{fence}\n\n"


def format_b(path, old, new, line=1):
    def part(marker, text):
        return f"{marker} * {path} 'start:' {line}\n{text and text + chr(10)}// 'end:' {line}\n"

    return part("/old/", old) + part("\\new\\", new) + "\n"


def move(path, to):
    return f'<move from="{path}" to="{to}"/>\n'


def delete(path):
    return f'<delete path="{path}"/>\n'
