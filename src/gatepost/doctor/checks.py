"""Every check, in order."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from gatepost.debug import show_traceback_if_asked
from gatepost.doctor.agent_hooks import check_agent, installed_agents
from gatepost.doctor.git_hooks import check_git_hooks
from gatepost.doctor.result import ABSENT, FAILED, Result
from gatepost.doctor.store import check_reader, check_store
from gatepost.errors import describe_error
from gatepost.install.agents import repository_here


def run_checks() -> Iterator[Result]:
    repository = repository_here()
    yield from _caught("git hooks", partial(check_git_hooks, repository))
    yield from _caught("agents", partial(_check_agents, repository.root if repository else None))
    yield from _caught("store", check_store)
    yield from _caught("reader", check_reader)


def _check_agents(root: str | None) -> Iterator[Result]:
    agents = installed_agents()
    for agent in agents:
        yield from _caught(f"{agent.name} guard", partial(check_agent, agent, root))
    if not agents:
        yield Result(ABSENT, "agents", "none is guarded", "gatepost install --agent NAME")


def _caught(piece: str, check: Callable[[], Iterator[Result]]) -> Iterator[Result]:
    """One broken piece must not hide the others."""
    try:
        yield from check()
    except Exception as error:
        show_traceback_if_asked(error)
        yield Result(FAILED, piece, describe_error(error))
