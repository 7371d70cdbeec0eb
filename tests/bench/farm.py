"""A real master with stand-in hosts, for the benchmarks. It works only inside tests/peers/with-drover.

    farm = Farm(slots=16)    # the master now listens on loopback, has a share tree, and runs no job on its own host
    farm.declare(1000)       # one change of the configuration; without it, each join is one
    farm.join(1000)          # returns when they all take jobs
    run("qsub -t 1-5000 -b y true")
    farm.await_tasks(5000)   # and checks that none ran twice

A stand-in speaks an execd's protocol over TLS, and runs nothing: a task of `-b y sleep SECONDS` takes that long,
and any other ends at once. The program comes from the build that `drover` on PATH was installed from, or else from
$STAND_IN_HOSTS.
"""

import filecmp
import json
import os
import select
import shutil
import signal
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]
PROGRAM = "tests/bench/stand-in-hosts"
ADDRESS = "127.0.0.1:6444"
POLL_S = 0.01
PATIENCE_S = 240
MIB = 2**20


class Failure(Exception):
    """The cluster refused work, did it wrongly or took too long."""


def check(condition: object, message: str) -> None:
    if not condition:
        raise Failure(message)


def run(command: str) -> str:
    done = subprocess.run(command.split(), capture_output=True, text=True, check=False, timeout=PATIENCE_S)
    check(done.returncode == 0, f"{command}: exit {done.returncode}: {(done.stderr or done.stdout)[:200].strip()}")
    return done.stdout


def wait_until(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        check(time.monotonic() < deadline, f"waited {PATIENCE_S} s for {what}")
        time.sleep(POLL_S)


def find_program() -> str:
    if "STAND_IN_HOSTS" in os.environ:
        return os.environ["STAND_IN_HOSTS"]
    for staged in TOP.glob("build/*/stage/drover/bin/drover"):
        if filecmp.cmp(staged, shutil.which("drover") or "", shallow=False):
            return str(staged.parents[3] / PROGRAM)
    raise Failure(f"drover on PATH is from no build in {TOP}/build; set STAND_IN_HOSTS to a build's {PROGRAM}")


def host_name(number: int) -> str:
    return f"host{number:05}"


class Master:
    """The droverd of $DROVER_ROOT."""

    def __init__(self) -> None:
        self.root = Path(os.environ["DROVER_ROOT"])

    def pid(self) -> int:
        return int((self.root / "run/master.pid").read_text())

    def cpu_s(self) -> float:
        """Of all its threads."""
        threads = Path(f"/proc/{self.pid()}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9

    def memory(self) -> int:
        """Resident bytes."""
        return int(Path(f"/proc/{self.pid()}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")

    def descriptors(self) -> int:
        return len(os.listdir(f"/proc/{self.pid()}/fd"))

    def hosts_up(self) -> int:
        """Its own is one of them."""
        return int(json.loads(run("drover status --json"))["hosts_up"])

    def kill(self) -> None:
        process = os.pidfd_open(self.pid())
        signal.pidfd_send_signal(process, signal.SIGKILL)
        select.select([process], [], [])
        os.close(process)

    def start(self) -> None:
        run("drover start master")


class Farm:
    def __init__(self, slots: int) -> None:
        check("PEER_DIR" in os.environ, "this changes the cluster, so it runs only inside tests/peers/with-drover")
        self.master = Master()
        self.size = 0
        (self.master.root / "drover.conf").write_text(f'listen = "{ADDRESS}";\n')
        run("drover stop master")
        self.master.start()
        run("qconf -astnode /default=1")
        run(f"qconf -mattr queue slots {slots} all.q")
        run("qconf -mattr queue slots 0 all.q@node1")
        self.hosts = subprocess.Popen(
            [find_program(), ADDRESS, str(slots)], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def tell(self, line: str) -> dict[str, int]:
        assert self.hosts.stdin and self.hosts.stdout
        print(line, file=self.hosts.stdin, flush=True)
        answer = self.hosts.stdout.readline()
        check(answer, "the stand-in hosts have ended")
        tally: dict[str, int] = json.loads(answer)
        return tally

    def tally(self) -> dict[str, int]:
        """The members of `struct tally`, in stand-in/stand_in.h."""
        return self.tell("")

    def next_names(self, count: int) -> list[str]:
        return [host_name(self.size + 1 + n) for n in range(count)]

    def declare(self, count: int) -> None:
        """Configures the next so many hosts as their joins would. It works once, before any has joined."""
        names = ", ".join(f'"{name}"' for name in self.next_names(count))
        text = run("drover config export")
        for key in "hosts", "hostlist":
            check(f'{key} = [ "node1" ]' in text, f"the exported configuration has no plain list of {key}")
            text = text.replace(f'{key} = [ "node1" ]', f'{key} = [ "node1", {names} ]')
        file = self.master.root.parent / "farm.conf"
        file.write_text(f"{text}\nroles = {{ submit_hosts = [ {names} ]; }};\n")
        run(f"drover config apply --force {file}")

    def join(self, count: int) -> None:
        """Has each of the next so many hosts invited, joined and connected."""
        self.tell(" ".join(self.next_names(count)))
        self.size += count
        self.await_hosts()

    def await_hosts(self) -> None:
        """Waits until the master has a load report from every host."""
        wait_until(lambda: self.tally()["connected"] == self.size, "the hosts to connect")
        wait_until(lambda: self.master.hosts_up() > self.size, "the master to count every host as up")

    def await_tasks(self, total: int) -> None:
        """Waits until so many tasks have ended since the farm began, and checks that each was started once."""
        wait_until(lambda: self.tally()["forgotten"] >= total, f"{total} tasks to end")
        tally = self.tally()
        check(tally["repeated"] == 0, f"{tally['repeated']} tasks ran twice")
        check(tally["started"] == total, f"{tally['started']} tasks ran, and not {total}")
