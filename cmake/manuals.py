"""Writes lave's man page and shell completions from its --help, so that they cannot disagree.

usage: manuals.py LAVE FOLDER
"""

import gzip
import re
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

# "  -v, -q   what they do" or "  --size WIDTH  what it is"
OPTION = re.compile(r"^  (-[\w-]+(?:, -[\w-]+)*)(?: ([^a-z\s]\S*))? +(\S.*)$", re.MULTILINE)
COMMAND = re.compile(r"^  ([a-z]+) +(\S.*)$", re.MULTILINE)

ENVIRONMENT = {
    "LAVE_CACHE": "The cache's folder, in place of $XDG_CACHE_HOME/lave or ~/.cache/lave.",
    "LAVE_CACHE_MIB": "The cache's size limit. 0 turns the cache off.",
    "NO_COLOR": "Turns colour off.",
    "SOURCE_DATE_EPOCH": "The time that a source sees, in seconds since 1970.",
}


@dataclass
class Option:
    name: str
    value: str  # empty if it takes none
    meaning: str


@dataclass
class Command:
    name: str
    summary: str
    help: str

    @property
    def options(self) -> list[Option]:
        return [
            Option(name, value, meaning)
            for names, value, meaning in OPTION.findall(self.help)
            for name in names.split(", ")
        ] + [Option("--help", "", "describe this command")]

    @property
    def actions(self) -> list[str]:
        """The words that may follow the command's name, such as make and apply."""
        usage = self.help.split("\n\n")[0]
        words = re.findall(rf"lave {self.name} ([a-z][a-z|]*)\b", usage)
        return list(dict.fromkeys(action for word in words for action in word.split("|")))


def roff(text: str) -> str:
    for plain, escaped in ("\\", r"\e"), ("-", r"\-"), ("'", r"\(aq"), ("~", r"\(ti"):
        text = text.replace(plain, escaped)
    return re.sub(r"^\.", r"\\&.", text, flags=re.MULTILINE)


def man_item(term: str, meaning: str) -> str:
    return f".TP\n\\fB{roff(term)}\\fR\n{roff(meaning)}"


def man_paragraph(paragraph: str) -> str:
    """Options become a list, other indented text keeps its layout, and prose is filled."""
    if paragraph.startswith("  -"):
        # An option's text may go on in lines that are indented further.
        lines = re.sub(r"\n {3,}", " ", paragraph).splitlines()
        options = [match.groups("") for line in lines if (match := OPTION.match(line))]
        if len(options) == len(lines):
            items = (man_item(f"{name} {value}".strip(), text) for name, value, text in options)
            return "\n".join(items)
    if paragraph.startswith(("usage:", " ")) or "\n " in paragraph:
        return f".PP\n.nf\n{roff(paragraph)}\n.fi"
    return f".PP\n{roff(paragraph)}"


def man_page(version: str, overview: str, commands: list[Command]) -> str:
    usage, summary, *_, closing = overview.strip().split("\n\n")
    parts = [
        f'.TH LAVE 1 "" "{version}" "User Commands"',
        f".SH NAME\nlave \\- {roff(summary[0].lower() + summary[1:].rstrip('.'))}",
        f".SH SYNOPSIS\n{roff(usage.removeprefix('usage: '))}",
        f".SH DESCRIPTION\n{roff(closing)}",
        ".SH COMMANDS",
    ]
    for command in commands:
        parts.append(f".SS lave {command.name}\n{roff(command.summary)}.")
        parts += map(man_paragraph, command.help.strip("\n").split("\n\n"))
    parts.append(".SH ENVIRONMENT")
    parts += (man_item(name, meaning) for name, meaning in ENVIRONMENT.items())
    parts.append(".SH SEE ALSO\n.BR ca65 (1),\n.BR ld65 (1),\nand the manual in share/doc/lave.")
    return "\n".join(parts) + "\n"


def bash_completion(commands: list[Command]) -> str:
    cases = "".join(
        f"    {command.name}) actions={shlex.quote(' '.join(command.actions))}"
        f" options={shlex.quote(' '.join(option.name for option in command.options))} ;;\n"
        for command in commands
    )
    return f"""\
_lave() {{
    local word=${{COMP_WORDS[COMP_CWORD]}} actions= options= choices=
    case ${{COMP_WORDS[1]}} in
{cases}    esac
    if ((COMP_CWORD == 1)); then
        choices='{" ".join(command.name for command in commands)} --help --version'
    elif [[ $word == -* ]]; then
        choices=$options
    elif ((COMP_CWORD == 2)); then
        choices=$actions
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}}
complete -o default -F _lave lave
"""


def zsh_option(option: Option) -> str:
    meaning = re.sub(r"[\\\[\]:]", r"\\\g<0>", option.meaning)
    value = f":{option.value.replace(':', ' ')}:_files" if option.value else ""
    return f"*{option.name}[{meaning}]{value}"


def zsh_case(command: Command) -> str:
    specifications = [*map(zsh_option, command.options), "*:file:_files"]
    if command.actions:
        specifications.append(f"1:action:({' '.join(command.actions)})")
    return f"{command.name}) _arguments {shlex.join(specifications)} ;;\n"


def zsh_completion(commands: list[Command]) -> str:
    return f"""\
#compdef lave
if ((CURRENT == 2)); then
    local -a names=({shlex.join(f"{command.name}:{command.summary}" for command in commands)})
    _describe command names
    return
fi
shift words
((CURRENT--))
case $words[1] in
{"".join(map(zsh_case, commands))}*) _files ;;
esac
"""


def main(lave: str, folder: Path) -> None:
    def ask(*arguments: str) -> str:
        return subprocess.check_output([lave, *arguments], text=True)

    overview = ask("--help")
    listed = COMMAND.findall(overview)
    commands = [Command(name, summary, ask(name, "--help")) for name, summary in listed]
    page = man_page(ask("--version").strip(), overview, commands)
    folder.mkdir(exist_ok=True)
    (folder / "lave.bash").write_text(bash_completion(commands))
    (folder / "lave.zsh").write_text(zsh_completion(commands))
    (folder / "lave.1.gz").write_bytes(gzip.compress(page.encode(), mtime=0))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
