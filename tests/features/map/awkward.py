"""Names that a diagram's format could take for its own syntax, and a project that has every kind of diagram."""

NAMES = [
    'say "hi"', "a<b>c</b>&amp;", "end", "__init__.py", "a]b[c", "{x}|y", "back\\N\\slash\\", "100%% #1; $HOME",
    "%date()", "**bold** //it// --gone-- ~~w~~", "`tick`", "a --> b", "@enduml", "!include x", "it's /' so",
    "direction LR", "fa:fa-car", "1. one", "- dash", "données 数据", "List<T>", "(round)", "[[link]]", "a]]>b",
    "style x:#f00;", "== x ==",
]  # fmt: skip

PROJECT = {
    "main.py": (
        "import requests\nfrom end.graph import Shop, open_shop\n\n"
        "def main():\n    open_shop()\n    requests.get('x')\n\n"
        "if __name__ == '__main__':\n    main()\n"
    ),
    "end/__init__.py": '"""Says "hi" to <b>all</b> & `more`; 100%."""\n',
    "end/graph.py": (
        "from end.données import Base, save\n\n"
        "class Shop(Base):\n    size: dict[str, int] = {}\n    def __len__(self):\n        return 0\n\n"
        "def open_shop():\n    save()\n"
    ),
    "end/données.py": "import end.graph\n\nclass Base:\n    pass\n\ndef save():\n    pass\n",
    "web/[id] (old)/a b#1;.ts": "import { Box } from '../$box';\nexport class Big<T> extends Box<T> { #x = 1; }\n",
    "web/$box.ts": "export class Box<T> { get$(): Array<T> { return []; } }\n",
    "compose.yaml": (
        "services:\n  end:\n    build: .\n    ports: ['80:80']\n    depends_on: [db]\n"
        "  db:\n    image: 'postgres:${TAG:-16}'\n    volumes: ['data:/var/lib']\nvolumes:\n  data: {}\n"
    ),
    "Dockerfile": 'FROM python:3.12\nCMD ["python", "main.py"]\n',
}
TYPES = ["component", "dependency", "sequence", "class", "flow", "deployment"]
