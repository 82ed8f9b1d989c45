"""Checking derivations side by side, each in a fork that already holds what it depends on."""

import io
import os
import pickle
import signal
import sys
from collections.abc import Callable, Generator, Mapping, MutableMapping, Sequence
from contextlib import suppress
from multiprocessing import connection, get_context
from multiprocessing.process import BaseProcess

from symfm.proof.record import Derivation

# A proof is a deep graph, and pickling it recurses.
_PICKLE_DEPTH = 20_000


def check_in_forks(
    needs: Mapping[str, Sequence[str]],
    check: Callable[[str], Derivation],
    done: MutableMapping[str, Derivation],
) -> Generator[str, None, None]:
    """Yield each name once it is in `done`. One whose fork fails is checked here, to raise why."""
    waiting = [name for name in needs if name not in done]
    running: dict[connection.Connection, tuple[str, BaseProcess]] = {}
    try:
        while waiting or running:
            ready = [name for name in waiting if all(each in done for each in needs[name])]
            ready.sort(key=lambda name: -sum(name in others for others in needs.values()))
            for name in ready[: len(os.sched_getaffinity(0)) - len(running)]:
                waiting.remove(name)
                reader, writer = get_context("fork").Pipe(duplex=False)
                arguments = name, check, _shared(done), writer
                child = get_context("fork").Process(target=_send, args=arguments, daemon=True)
                running[reader] = name, child
                child.start()
                writer.close()
            if not running:
                return
            finished = connection.wait(running)
            for reader in [each for each in running if each in finished]:
                name, ended = running.pop(reader)
                with reader, suppress(EOFError):
                    done.setdefault(name, _receive(reader.recv_bytes(), _shared(done)))
                ended.join()
                check(name)
                yield name
    finally:
        for _, process in running.values():
            if process.pid:
                process.kill()
                process.join()


def _shared(done: Mapping[str, Derivation]) -> dict[int, object]:
    """What a fork may refer to by its address, which is the same here and there."""
    steps = [step for derivation in done.values() for step in derivation.steps]
    return {id(each): each for each in (*done.values(), *steps, *(s.theorem for s in steps))}


def _send(
    name: str,
    check: Callable[[str], Derivation],
    shared: Mapping[int, object],
    pipe: connection.Connection,
) -> None:
    class Sender(pickle.Pickler):
        def persistent_id(self, obj: object) -> int | None:
            return id(obj) if id(obj) in shared else None

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(Exception):
        found, data = check(name), io.BytesIO()
        # A derivation that it had to check for itself must not stand beside the real one.
        if all(id(each) in shared for each in found.depends):
            sys.setrecursionlimit(_PICKLE_DEPTH)
            Sender(data, pickle.HIGHEST_PROTOCOL).dump(found)
            pipe.send_bytes(data.getvalue())


def _receive(data: bytes, shared: Mapping[int, object]) -> Derivation:
    class Receiver(pickle.Unpickler):
        def persistent_load(self, address: int) -> object:
            return shared[address]

    found: Derivation = Receiver(io.BytesIO(data)).load()
    return found
