"""The simulator's process in a trial: the robot on one socket, and on another the host's `begin` and `seal`."""

import os
import sys
import time
from pathlib import Path

from efe_client import RobotError
from efe_client.link import SOCKET
from efe_client.wire import Message
from efe_sim.control import CONTROL_SOCKET
from efe_sim.deployment import deploy
from efe_sim.episode import Episode
from efe_sim.render.store import MOUNTED_STORE, Store
from efe_sim.rules import RECORD_FILE, TEST_FILE, Test
from efe_sim.server import Server
from efe_sim.session import NOT_BEGUN, Session

_A_YEAR = 365 * 86_400


def main() -> None:
    ready = os.fdopen(os.dup(1), "w")  # The host waits for one line; whatever a simulator prints goes to the log.
    os.dup2(2, 1)
    test = Test.loads(TEST_FILE.read_text())
    server = Server()
    begun = False
    with RECORD_FILE.open("xb") as file:
        episode = Episode.of(test, file)
        session = Session(episode, store := Store(MOUNTED_STORE))
        clock = None
        if test.rules.deployments:
            session.grant(deploy)

        def robot(request: Message) -> Message:
            if not begun:
                raise RobotError(NOT_BEGUN)
            return session.handle(request)

        def begin(seconds: float) -> None:
            nonlocal begun
            begun = True
            session.begin(time.monotonic() + seconds)

        def control(request: Message) -> Message:
            if request["call"] == "begin":
                begin(test.rules.minutes * 60)
            else:
                server.running = False
                episode.finish("time_up" if time.monotonic() >= episode.deadline else "exited")
                if clock:
                    episode.log("pace", **clock.pace(), outranks_all=os.sched_getscheduler(0) == os.SCHED_FIFO)
                episode.log("seal")
                os.fsync(file.fileno())
            return {}

        if "--unattended" in sys.argv:  # Harbor alone says nothing when the agent starts, and keeps the time itself.
            begin(_A_YEAR)
        if test.rules.setting == "realtime":
            from efe_sim.realtime import service

            clock = service.start(episode, store, server)
        else:
            server.listen(Path(SOCKET), robot)
        server.listen(Path(CONTROL_SOCKET), control)
        ready.write("ready\n")
        ready.close()
        server.run(clock.catch_up if clock else lambda: None)


if __name__ == "__main__":
    main()
