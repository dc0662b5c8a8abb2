"""Process 1 of a sandbox. It runs what the host sends over a socket pair, and ends everything when the host goes."""

import ctypes
import json
import os
import resource
import select
import signal
import socket
import struct
import sys
from contextlib import suppress
from typing import Any

_PR_SET_DUMPABLE, _PR_SET_SECCOMP, _FILTER = 4, 22, 2


def main() -> None:
    ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, 0)  # Others in here can neither trace this process nor take its files.
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Nor signal it: process 1 gets only the signals that it handles.
    host = socket.socket(fileno=int(sys.argv[1])) if sys.argv[1].isdecimal() else _in_container(*sys.argv[1:])
    host.set_inheritable(False)
    woken, waker = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
    signal.set_wakeup_fd(waker, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    running: dict[int, int] = {}

    def reply(number: int, answer: object = 0, files: tuple[int, ...] = ()) -> None:
        socket.send_fds(host, [json.dumps([number, answer]).encode()], files)

    def reap(options: int) -> None:
        with suppress(ChildProcessError):
            while (ended := os.waitpid(-1, options))[0]:
                if ended[0] in running:
                    reply(running.pop(ended[0]), os.waitstatus_to_exitcode(ended[1]))

    reply(0, files=(proc := os.open("/proc", os.O_RDONLY),))
    os.close(proc)
    while True:
        if woken in (ready := select.select([host.fileno(), woken], [], [])[0]):
            os.read(woken, 4096)
            reap(os.WNOHANG)
        if host.fileno() not in ready:
            continue
        message, files, _, _ = socket.recv_fds(host, 1 << 20, 3)
        if not message:
            return
        request = json.loads(message)
        if "command" in request:
            try:
                running[_start(request, files)] = request["number"]
            except OSError:
                reply(request["number"], 127)
        elif "port" in request:
            with socket.create_server(("127.0.0.1", request["port"])) as listener:
                reply(request["number"], files=(listener.fileno(),))
        else:
            with suppress(ProcessLookupError):
                os.kill(request["kill"], signal.SIGKILL)
            reap(0 if request["kill"] == -1 else os.WNOHANG)
            used = resource.getrusage(resource.RUSAGE_CHILDREN)
            reply(request["number"], [used.ru_utime + used.ru_stime, used.ru_maxrss * 1024])
        for file in files:
            os.close(file)


def _in_container(path: str, rules: str = "") -> socket.socket:
    """Docker passes no open file in, and our filter of system calls comes on top of its own."""
    if rules:
        program = ctypes.create_string_buffer(bytes.fromhex(rules))
        header = struct.pack("HP", len(program) // 8, ctypes.addressof(program))
        if ctypes.CDLL(None).prctl(_PR_SET_SECCOMP, _FILTER, header):
            sys.exit("the filter of system calls was refused")
    (host := socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)).connect(path)
    return host


def _start(request: dict[str, Any], files: list[int]) -> int:
    if child := os.fork():
        return child
    try:
        os.setsid()
        for number, file in enumerate(files):
            os.dup2(file, number)
            os.close(file)
        for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(ignored_by_python, signal.SIG_DFL)
        os.chdir(request["cwd"])
        os.execvpe(request["command"][0], request["command"], request["env"])
    except (OSError, ValueError) as error:
        os.write(2, f"{request['command'][0]}: {getattr(error, 'strerror', error)}\n".encode())
    finally:
        os._exit(127)


if __name__ == "__main__":
    main()
