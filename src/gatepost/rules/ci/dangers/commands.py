"""What one command of a job's script reads, fetches, sends to or starts."""

from __future__ import annotations

import re
import shlex

from gatepost.known.ci_actions import AGENT_COMMANDS
from gatepost.known.ci_commands import (
    CONTAINER_RUN_OPTIONS,
    ENCRYPTION_OPTIONS,
    ENCRYPTS,
    LISTS_VARIABLES,
    LOGIN_OPTIONS,
    LOGS_IN_TO_REGISTRY,
    LOOKS_UP_A_NAME,
    PASSES_TEXT_ON,
    RUNS_CONTAINERS,
)
from gatepost.known.credential_paths import credential_store
from gatepost.known.programs.index import FORGES
from gatepost.known.programs.table import entry_of
from gatepost.model.command import UNKNOWN, Command, Word
from gatepost.parsers.shell.options import Options
from gatepost.parsers.shell.wrappers import SHELLS
from gatepost.parsers.urls import Url, parse_url
from gatepost.rules.ci.dangers.machine import FETCHED, REGISTRY_SCHEME
from gatepost.rules.ci.dangers.marks import Mark, Sort, without_marks
from gatepost.rules.ci.runner import WORKSPACE
from gatepost.rules.remote.addresses import find_addresses
from gatepost.rules.shared.fragments import commands_in
from gatepost.rules.shell.network import Request


def reads_variables(command: Command) -> bool:
    return command.stdin is not None and any(source.name in LISTS_VARIABLES for source in command.stdin.sources)


def private_file(path: str) -> str | None:
    if path == f"{WORKSPACE}/.git/config":
        return "the checkout's credentials"
    return None if path.startswith(WORKSPACE) else credential_store(path)


def code_for_others(command: Command, name: str) -> list[Word]:
    """What a shell on another machine or in a container is to run, and awk's program."""
    arguments = command.arguments
    if name == "ssh":
        return Options(arguments, entry_of(name).valued, in_order=True).operands[1:]
    if name.endswith("awk"):
        return Options(arguments, "-F -v -f").operands[:1]
    if name in RUNS_CONTAINERS or name == "kubectl":
        triples = zip(arguments, arguments[1:], arguments[2:], strict=False)
        return [code for shell, option, code in triples if shell.rpartition("/")[2] in SHELLS and option == "-c"]
    return []


def prints_only_a_count(name: str, arguments: list[Word]) -> bool:
    return name == "grep" and Options(arguments, "-e -f").has("-q -c -l")


def drops_free_text(name: str, arguments: list[Word]) -> bool:
    """It keeps only what fits a pattern, or picks a field that the forge fills in."""
    if name == "jq":
        picks_a_number = r"(?i)(?:number|id|sha|state|length|count|draft)\)?(?: *// *\S+)?\s*$"
        return any(re.search(picks_a_number, word) for word in arguments if "." in word)
    return name in ("tr", "sed", "grep") and any(re.search(r"^-[a-zA-Z]*[co]|\[\^", word) for word in arguments)


def fetched_marks(arguments: str) -> set[Mark]:
    if arguments == "auth token":
        return {Mark(Sort.PRIVATE, "the job's token")}
    if not re.match(r"(?:issue|pr|mr) (?:view|list|diff)\b|api .*(?:issues|pulls)\b", arguments):
        return set()
    marks = set()
    if re.search(r"^[pm]r diff(?!.*--name-only)|headRef|head\.(?:sha|ref)", arguments):
        marks.add(Mark(Sort.STRANGERS_CODE))
    is_narrowed = re.search(r"--json|--jq|-q\b", arguments)
    if not is_narrowed or re.search(r"\b(?:title|body|comments|headRefName|head\.ref)\b", arguments):
        marks.add(FETCHED)
    return marks


def destinations(command: Command, name: str) -> list[Url]:
    """A link in a message that is sent is no destination."""
    entry = entry_of(name)
    addresses: list[str] = []
    if name in LOGS_IN_TO_REGISTRY and "login" in command.arguments[:4]:
        after = command.arguments[command.arguments.index(Word("login")) + 1 :]
        addresses += map(registry_address, Options(after, LOGIN_OPTIONS).operands[:1])
    elif entry.client:
        addresses += Request(command, entry.client).addresses
    elif name in LOOKS_UP_A_NAME:
        addresses += (word for word in command.arguments if "." in word)
    elif name == "socat" or (name == "openssl" and "s_client" in command.arguments):
        addresses += re.findall(r"[\w-]+(?:\.[\w-]+)+:\d+", " ".join(command.arguments))
    elif command.transparent or name in PASSES_TEXT_ON or name in (*FORGES, "test", "[", "[[", ""):
        return []
    else:
        addresses += (
            found[1] for word in command.arguments if (found := re.fullmatch(r"(?:-[\w-]+=)?(\w+://\S+)", word))
        )
        return [*as_urls(addresses), *find_addresses(without_marks(command.normalised, "x"), is_program=False)]
    return as_urls(addresses)


def registry_address(registry: str) -> str:
    return registry if "://" in registry else f"{REGISTRY_SCHEME}://{registry.strip()}"


def encryption(command: Command, name: str) -> tuple[list[Word], list[Word], bool] | None:
    """The files that it reads and writes, and whether it encrypts its input. None if it encrypts nothing."""
    arguments = command.arguments
    if name not in ENCRYPTS:
        return None
    if name == "openssl":
        if not re.match(r"enc$|base64$|aes|des|chacha|rsautl$|pkeyutl$|smime$|cms$", "".join(arguments[:1])):
            return None
        values = dict(zip(map(str, arguments), arguments[1:], strict=False))
        read, written = ([values[option]] if option in values else [] for option in ("-in", "-out"))
        return None if "-sign" in arguments else (read, written, not read)
    options = Options(arguments, ENCRYPTION_OPTIONS)
    if not options.has("-c -e -r -R --symmetric --encrypt --recipient --enarmor --store"):
        return None
    read = [word for word in options.operands if word != "-"]
    beside = [Word(f"{word}.{'asc' if options.has('-a --armor') else 'gpg'}") for word in read if name != "age"]
    return read, options.values("-o --output") or beside, not read


def agent_in_container(command: Command, name: str) -> tuple[str, list[Word]]:
    """The agent that a container starts, and the variables that are handed in by name."""
    entry, arguments = entry_of(name), command.arguments
    start = next((index for index, word in enumerate(arguments) if word in ("run", "exec")), None)
    if name not in RUNS_CONTAINERS or start is None:
        return "", []
    options = Options(arguments[start + 1 :], f"{entry.valued} {CONTAINER_RUN_OPTIONS}", in_order=True)
    image = "".join(options.operands[:1]).rpartition("/")[2].partition(":")[0]
    inner = [*options.values("--entrypoint"), *options.operands[1:]]
    # Many images that are no AI are called `agent`.
    lines: list[list[Word]] = (
        [inner] if image == "agent" or options.has("--entrypoint") else [inner, [Word(image), *inner]]
    )
    agents = (agent_of(each) for words in lines for each in commands_in(shlex.join(words)))
    return next(filter(None, agents), ""), options.values("-e --env")


def as_urls(addresses: list[str]) -> list[Url]:
    # A host with a filled-in first label still belongs to the rest of its name.
    texts = (without_marks(address, "x").replace(UNKNOWN, "x") for address in addresses)
    urls = (parse_url(text if "://" in text[:16] else f"http://{text}") for text in texts)
    return [url for url in urls if url and ("." in url.host or ":" in url.host) and not url.host.endswith(".x")]


def agent_of(command: Command) -> str:
    words = [word.rpartition("/")[2].partition("@")[0] for word in command.words]
    name = words[1] if words[:2] == ["gh", "copilot"] else "".join(words[:1])
    if command.transparent or not {"--version", "--help", "login", "mcp", "install", "config"}.isdisjoint(words[1:2]):
        return ""
    return next((agent for agent, names in AGENT_COMMANDS.items() if name in names), "")
