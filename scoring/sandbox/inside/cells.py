"""Runs a notebook's cells in order, without Jupyter. Each argument is a file holding one cell."""

from __future__ import annotations

import ast
import builtins
import contextlib
import linecache
import os
import re
import shlex
import subprocess
import sys
import traceback
import types
from pathlib import Path
from typing import Any

ESCAPE = re.compile(r"(\s*)([\w., ]+=\s*)?(?:!+(.*)|%(\w+)\s*(.*))")
HELP = re.compile(r"(\s*)(\?+[\w.]+|[\w.]+\?+)\s*")
CELL_MAGIC = re.compile(r"(?:\s*#.*\n)*\s*%%(\w+)(.*)\n?")
NEEDS_NETWORK = re.compile(r"\s*(sudo |\S+ -m )?(pip3?|uv|conda|mamba|apt|apt-get|wget|gdown)\b")
TIMER_OPTIONS = re.compile(r"^(-[nrp] ?\d+\s+|-[a-z]\s+)*")
WRAPPERS = ("time", "timeit", "capture", "prun")
SHELL_MAGICS = ("ls", "pwd", "cat", "cp", "mv", "rm", "mkdir", "sx", "system")


class Notebook:
    """Also stands in for get_ipython(), which scripts exported from Jupyter call."""

    def __init__(self, module_name: str) -> None:
        self.module = sys.modules[module_name] = types.ModuleType(module_name)
        self.names = vars(self.module)
        self.names.update(get_ipython=lambda: self, __notebook__=self)
        vars(builtins)["display"] = lambda *values, **options: print(*values, sep="\n")

    def run_files(self, paths: list[str]) -> None:
        cells = [(Path(path), Path(path).read_text(encoding="utf-8-sig")) for path in paths]
        for path, source in cells:
            if path.suffix:  # a script, not a cell
                self.names["__file__"] = str(path.absolute())
            self.run_cell(path.name, source)

    def run_cell(self, name: str, source: str) -> None:
        linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
        if magic := CELL_MAGIC.match(source):
            body = source[magic.end() :]
            if magic[1] not in WRAPPERS:
                return self.run_cell_magic(magic[1], magic[2], body)
            source = "\n" * magic[0].count("\n") + body
        return exec(compile(parse(name, source), name, "exec", dont_inherit=True), self.names)

    def run_cell_magic(self, magic: str, line: str, body: str) -> None:
        if magic in WRAPPERS:
            self.run_cell(f"%%{magic}", body)
        elif magic in ("writefile", "file"):
            *options, path = shlex.split(line)
            with Path(path).open("a" if "-a" in options else "w") as file:
                file.write(body)
        elif magic in ("bash", "sh"):
            lines = [line for line in body.splitlines() if not NEEDS_NETWORK.match(line)]
            subprocess.run([magic, "-c", "\n".join(lines)], check=True)
        elif magic.lower() not in ("html", "markdown", "latex", "javascript", "js", "svg"):
            raise SyntaxError(f"%%{magic} cells cannot run here. Write this one in plain Python.")

    def run_line_magic(self, magic: str, line: str) -> Any:
        if magic in WRAPPERS:
            self.run_cell(f"%{magic}", TIMER_OPTIONS.sub("", line))
        elif magic in SHELL_MAGICS:
            self.system(line if magic in ("sx", "system") else f"{magic} {line}")
        elif magic == "run":
            path = next(word for word in shlex.split(line) if not word.startswith("-"))
            self.run_files([path if Path(path).exists() else f"{path}.py"])
        elif magic == "env" and (setting := re.fullmatch(r"(\w+)[= ]\s*(.*)", line)):
            os.environ[setting[1]] = setting[2]
        elif magic == "cd" and Path(folder := self.expand(line).strip("'\" ")).is_dir():
            os.chdir(folder)
        elif magic not in ("matplotlib", "config", "load_ext", "autoreload"):
            print(f"Skipped %{magic} {line}")

    def system(self, command: str, capture: bool = False) -> list[str]:
        if NEEDS_NETWORK.match(command):
            print(f"Skipped !{command}: there is no network.")
            return []
        output = subprocess.PIPE if capture else None
        done = subprocess.run(self.expand(command), shell=True, stdout=output, text=True)
        return (done.stdout or "").splitlines()

    def getoutput(self, command: str) -> list[str]:
        return self.system(command, capture=True)

    def expand(self, command: str) -> str:
        """Fill in {expression} and $name. What Python does not know is left for the shell."""

        def value(found: re.Match[str]) -> str:
            with contextlib.suppress(Exception):
                return str(eval(found[1] or found[2], self.names))
            return found[0]

        return re.sub(r"\{([^{}]+)\}|\$([A-Za-z_]\w*)", value, command)


def parse(name: str, source: str) -> ast.Module:
    """Rewrite only the lines that Python rejects, so a % in a string or a sum is left alone."""
    lines = source.split("\n")
    while True:
        try:
            return ast.parse("\n".join(lines), name)
        except SyntaxError as error:
            row = (error.lineno or 0) - 1
            if not 0 <= row < len(lines):
                raise
            end = row + 1
            while lines[end - 1].endswith("\\") and end < len(lines):
                end += 1
            python = as_python(" ".join(line.rstrip("\\") for line in lines[row:end]))
            if python is None:
                raise
            lines[row:end] = [python, *[""] * (end - row - 1)]


def as_python(line: str) -> str | None:
    if asked := HELP.fullmatch(line):
        return f"{asked[1]}pass"
    if re.match(r"(pip3?|conda) install ", line):  # Jupyter lets the % be left out
        line = f"!{line}"
    if not (escape := ESCAPE.fullmatch(line)):
        return None
    indent, target, command, magic, rest = escape.groups("")
    if magic in WRAPPERS:
        return indent + target + TIMER_OPTIONS.sub("", rest)
    if magic:
        return f"{indent}{target}__notebook__.run_line_magic({magic!r}, {rest!r})"
    return f"{indent}{target}__notebook__.system({command!r}, {bool(target)})"


def print_error(error: BaseException) -> None:
    """Show the traceback without the runner's own frames."""
    report = traceback.TracebackException.from_exception(error)
    ours = (str(Path(__file__).parent), ast.__file__)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(ours)]
    print("".join(report.format()), end="", file=sys.stderr)


def main(folder: str, *paths: str) -> None:
    sys.path[0] = str(Path(folder).absolute())
    del sys.argv[1:]
    try:
        Notebook("__main__").run_files(list(paths))
    except Exception as error:
        print_error(error)
        sys.exit(1)


if __name__ == "__main__":
    runner = sys.modules[__name__]  # keeps this module alive once the notebook takes its name
    main(*sys.argv[1:])
