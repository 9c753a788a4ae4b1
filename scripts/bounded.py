#!/usr/bin/env python3
"""Runs a command within bounds on cores, memory and processes, and fails if it leaves any behind.

The bounds are on the whole tree of processes, and are watched. Resource limits would not do: ASan,
node and Chromium reserve far more memory than they use, and root may start any number of processes.
"""
import argparse
import contextlib
import ctypes
import os
import signal
import sys
import time

import psutil

PR_SET_CHILD_SUBREAPER = 36
WATCH_EVERY_S = 0.25
LINGER_S = 3


def tree() -> list[psutil.Process]:
    return psutil.Process().children(recursive=True)


def private_mib(process: psutil.Process) -> float:
    with contextlib.suppress(psutil.Error):
        memory = process.memory_info()
        return float(memory.rss - memory.shared) / 2**20
    return 0


def describe(process: psutil.Process) -> str:
    with contextlib.suppress(psutil.Error):
        test = process.environ().get("PYTEST_CURRENT_TEST")
        return " ".join(process.cmdline())[:200] + (f", from {test}" if test else "")
    return f"process {process.pid}"


def reap() -> dict[int, int]:
    """The exit codes of the children that have ended, adopted ones too."""
    codes = {}
    with contextlib.suppress(ChildProcessError):
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            code = os.waitstatus_to_exitcode(ended[1])
            codes[ended[0]] = code if code >= 0 else 128 - code
    return codes


def watch(pid: int, most_mib: int, most_processes: int) -> int:
    while pid not in (codes := reap()):
        processes = tree()
        if len(processes) > most_processes:
            sys.exit(f"over {most_processes} processes, such as: {describe(processes[-1])}")
        if sum(map(private_mib, processes)) > most_mib:
            largest = max(processes, key=private_mib)
            sys.exit(f"over {most_mib} MiB of memory, most of it in: {describe(largest)}")
        time.sleep(WATCH_EVERY_S)
    return codes[pid]


def refuse_leftovers() -> None:
    deadline = time.monotonic() + LINGER_S
    while left := tree():
        if time.monotonic() > deadline:
            sys.exit("\n".join(f"left running: {describe(process)}" for process in left))
        time.sleep(WATCH_EVERY_S)
        reap()


def kill_tree() -> None:
    while processes := tree():
        # Stopped first, so that none forks into the room that another's end makes.
        for number in signal.SIGSTOP, signal.SIGKILL:
            for process in processes:
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.send_signal(number)
        reap()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cores", type=int, help="default: all")
    parser.add_argument("--mib", type=int, default=4096)
    parser.add_argument("--processes", type=int, default=512)
    parser.add_argument("command", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    if not options.command:
        parser.error("name a command")

    # nproc and rigproof both count the cores that they may run on.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:options.cores])
    # Orphans come here instead of to init, so that they stay in the tree.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        pid = os.posix_spawnp(options.command[0], options.command, os.environ,
                              setsigdef=[signal.SIGPIPE, signal.SIGXFSZ])
        code = watch(pid, options.mib, options.processes)
        refuse_leftovers()
        return code
    finally:
        kill_tree()


if __name__ == "__main__":
    sys.exit(main())
