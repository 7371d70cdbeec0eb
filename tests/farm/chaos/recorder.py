"""Hears from each run's witness, and so knows what really ran, whatever the scheduler believes."""

import os
import select
import socket
import threading
import time
from dataclasses import dataclass

TICK_MS = 20
GREETING_SIZE = 256
HIGHEST_STATUS = 90  # those above mean something to the scheduler or the shell


@dataclass
class Run:
    name: str
    is_main: bool  # or else a parallel job's task on another host
    job: int
    task: int
    host: str
    began: float
    beside: list  # the runs that were alive when it began
    status: int = None  # what it was told to exit with; it may have been killed first
    told: float = None
    gone: float = None

    def __repr__(self):
        return f"{self.job}.{self.task} on {self.host} at {self.began:.2f}"


class Recorder(threading.Thread):
    """A witness waits until its start is noted, so `beside` is exact however late this thread is."""

    def __init__(self, path, submissions):
        super().__init__(daemon=True)
        self.submissions = submissions
        self.runs = []
        self.prolonged = set()  # hosts whose runs are not to end for now
        self.alive = {}  # by connection
        self.callers = []
        self.listener = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self.listener.bind(str(path))
        self.listener.listen()
        os.chmod(path, 0o666)

    def run(self):
        while True:
            ready = readable([self.listener, *self.callers], TICK_MS)
            for connection in ready:
                if connection is self.listener:
                    self.callers.append(self.listener.accept()[0])
                else:
                    self.callers.remove(connection)
                    self.note_start(connection)
            self.note_ends()
            self.end_due_runs()

    def note_start(self, connection):
        greeting = connection.recv(GREETING_SIZE).decode()
        if not greeting:
            connection.close()
            return
        name, role, job, task, host = greeting.split()
        self.note_ends()
        # One that is dead already may have died before those began that live now.
        beside = [] if readable([connection], 0) else list(self.alive.values())
        number = 1 if task == "undefined" else int(task)
        run = Run(name, role == "main", int(job), number, host, time.monotonic(), beside)
        self.runs.append(run)
        self.alive[connection] = run
        send(connection, 0)

    def note_ends(self):
        for connection in readable(self.alive, 0):
            self.alive.pop(connection).gone = time.monotonic()
            connection.close()

    def end_due_runs(self):
        now = time.monotonic()
        for connection, run in self.alive.items():
            is_due = now > run.began + self.submissions[run.name].seconds
            if run.is_main and is_due and not run.told and run.host not in self.prolonged:
                run.status = 1 + hash(run.began) % HIGHEST_STATUS
                run.told = now
                send(connection, run.status)


def readable(connections, milliseconds):
    watch = select.poll()
    by_fd = {connection.fileno(): connection for connection in connections}
    for fd in by_fd:
        watch.register(fd, select.POLLIN)
    return [by_fd[fd] for fd, _ in watch.poll(milliseconds)]


def send(connection, byte):
    try:
        connection.send(bytes([byte]))
    except OSError:
        pass  # it was killed, which note_ends will see
