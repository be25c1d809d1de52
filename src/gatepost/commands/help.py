"""The text of `--help`."""

from collections.abc import Iterable

from gatepost.commands.usage import Option, Usage


def overview(usages: Iterable[Usage]) -> str:
    return "\n\n".join(
        (
            "usage: gatepost COMMAND [OPTIONS]",
            "Guard rails for repositories that coding agents touch.",
            _table("commands", [(usage.name, usage.summary) for usage in usages]),
            _table("options", [("--version", "Print the version."), ("--help", "After a command: its options.")]),
            "example:\n  gatepost check --range origin/main..HEAD",
        )
    )


def command_help(usage: Usage) -> str:
    sections = (
        f"usage: gatepost {usage.name} {usage.synopsis}".rstrip(),
        usage.summary,
        _table("commands", [(name, inner.summary) for name, inner in usage.subcommands.items()]),
        _table("options", [_describe(option) for option in usage.options]),
        f"example:\n  {usage.example}",
    )
    return "\n\n".join(filter(None, sections))


def _describe(option: Option) -> tuple[str, str]:
    names = ", ".join(filter(None, (option.alias, option.name)))
    choices = f" One of: {', '.join(option.choices)}." if option.choices else ""
    return f"{names} {option.value}".rstrip(), option.help + choices


def _table(title: str, rows: list[tuple[str, str]]) -> str:
    if not rows:
        return ""
    width = max(len(name) for name, _ in rows)
    return "\n".join([f"{title}:", *(f"  {name:{width}}  {text}" for name, text in rows)])
