"""The kinds of fault, and a plan of them that follows from a seed."""

import random
import signal
import time
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from machines import farm

LEASE_SECONDS = 4
BEYOND_THE_LEASE = LEASE_SECONDS + 3.5
LONGEST_FAULT = 1.0
LONGEST_PAUSE = 0.8
# A stopped shepherd cannot end its lease, so this must stay well within the master's margin of 2 s.
LONGEST_SHEPHERD_STOP = 0.3
MASTERS_SESSIONS = 3
CLOCK_JUMPS = (90, 3600, 40 * 86400)

# A machine has one fault at a time in each lane, so a kill can fall into a partition or a full disk.
PROCESSES, NETWORK, DISK, CLOCK = "processes", "network", "disk", "clock"


@dataclass
class Kind:
    name: str
    strike: object  # strike(site, machine, seconds, chance) causes the fault, and later mends it
    victims: str  # the method of Site that lists the machines that it may hit
    lanes: tuple = (PROCESSES,)
    seconds: float = None  # or else a random time up to LONGEST_FAULT


@contextmanager
def flag(path):
    path.touch()
    yield
    path.unlink(missing_ok=True)


def end_service(name, number, _site, machine, seconds, _chance):
    with flag(machine.control / f"{name}.down"):
        for process in machine.processes(name)[:1]:
            process.send(number)
        time.sleep(seconds)


def kill_one(names, _site, machine, _seconds, chance):
    candidates = [process for name in names for process in machine.processes(name)]
    if not candidates:
        return False
    chance.choice(candidates).send(signal.SIGKILL)
    return True


def stop_all(names, _site, machine, seconds, _chance):
    stopped = [process for name in names for process in machine.processes(name)]
    for process in stopped:
        process.send(signal.SIGSTOP)
    time.sleep(seconds)
    for process in stopped:
        process.send(signal.SIGCONT)
    return bool(stopped)


def end_session(_site, machine, _seconds, chance):
    """The masters' sessions are the server's newest processes, as a rule."""
    sessions = machine.processes("postgres")[1:][-MASTERS_SESSIONS:]
    if not sessions:
        return False
    chance.choice(sessions).send(signal.SIGTERM)
    return True


def hand_over(site, _machine, _seconds, _chance):
    site.first.run("drover", "failover")


def partition(_site, machine, seconds, _chance):
    farm("cut_off", machine.name)
    time.sleep(seconds)
    farm("reconnect", machine.name)


def outlast_runs(strike, site, machine, seconds, chance):
    """The machine's runs go on through the fault and a little after, unless something kills them."""
    site.recorder.prolonged.add(machine.name)
    time.sleep(LONGEST_FAULT / 2)
    strike(site, machine, seconds, chance)
    time.sleep(LONGEST_FAULT)
    site.recorder.prolonged.discard(machine.name)


def reboot(_site, machine, seconds, chance):
    farm("power_off", machine.name)
    # The spool is never synced, so any part of it may be gone.
    for record in sorted(machine.disk.glob("cluster/spool/*")):
        if chance.random() < 0.5:
            with open(record, "r+b") as file:
                file.truncate(chance.randint(0, record.stat().st_size))
        elif chance.random() < 0.5:
            record.unlink()
    time.sleep(seconds)
    farm("boot", machine.name)
    machine.start_services()


def fill_disk(_site, machine, seconds, _chance):
    machine.fill_disk()
    time.sleep(seconds)
    machine.make_room()


def spoil_syncs(how, _site, machine, seconds, _chance):
    """tests/faults/sync_shim.c explains `how`."""
    with flag(machine.control / how):
        time.sleep(seconds)


def jump_clock(sign, _site, machine, seconds, chance):
    machine.shift_clock(sign * chance.choice(CLOCK_JUMPS))
    time.sleep(seconds)
    machine.shift_clock(0)


HELPERS = ("drover-sensor", "drover-bridge")
COMMANDS = ("qsub", "qstat", "qdel", "qrsh", "drover")
kill_master = partial(end_service, "droverd", signal.SIGKILL)
kill_execd = partial(end_service, "drover-execd", signal.SIGKILL)

KINDS = [
    Kind("kill master", kill_master, "leaders"),
    Kind("restart master", partial(end_service, "droverd", signal.SIGTERM), "leaders"),
    Kind("stop master", partial(stop_all, ["droverd"]), "leaders"),
    Kind("kill execd", kill_execd, "hosts"),
    Kind("kill execd for long", partial(outlast_runs, kill_execd), "leaseholders", seconds=BEYOND_THE_LEASE),
    Kind("restart execd", partial(end_service, "drover-execd", signal.SIGTERM), "hosts"),
    Kind("stop execd", partial(stop_all, ["drover-execd"]), "hosts"),
    Kind("kill spawner", partial(kill_one, ["drover-spawner"]), "hosts"),
    Kind("stop spawner", partial(stop_all, ["drover-spawner"]), "hosts"),
    Kind("kill shepherd", partial(kill_one, ["drover-shepherd"]), "hosts"),
    Kind("stop shepherds", partial(stop_all, ["drover-shepherd"]), "hosts", seconds=LONGEST_SHEPHERD_STOP),
    Kind("kill job", partial(kill_one, ["witness"]), "hosts"),
    Kind("stop jobs", partial(stop_all, ["witness"]), "hosts"),
    Kind("kill helper", partial(kill_one, HELPERS), "hosts"),
    Kind("stop helpers", partial(stop_all, HELPERS), "hosts"),
    Kind("kill command", partial(kill_one, COMMANDS), "hosts"),
    Kind("stop commands", partial(stop_all, COMMANDS), "hosts"),
    Kind("partition", partition, "machines", (NETWORK,)),
    Kind("partition for long", partial(outlast_runs, partition), "hosts", (NETWORK,), BEYOND_THE_LEASE),
    Kind("reboot", reboot, "machines", (PROCESSES, NETWORK)),
    Kind("full spool", fill_disk, "hosts", (DISK,)),
    Kind("full store", fill_disk, "keepers", (DISK,)),
    Kind("slow syncs", partial(spoil_syncs, "delay"), "keepers", (DISK,)),
    Kind("stuck syncs", partial(spoil_syncs, "hold"), "keepers", (DISK,)),
    Kind("failed syncs", partial(spoil_syncs, "fail"), "keepers", (DISK,)),
    Kind("death after a sync", partial(spoil_syncs, "die"), "keepers", (DISK,)),
    Kind("clock ahead", partial(jump_clock, 1), "machines", (CLOCK,)),
    Kind("clock behind", partial(jump_clock, -1), "machines", (CLOCK,)),
]

DATABASE_KINDS = [
    Kind("kill leader for long", kill_master, "leaders", seconds=BEYOND_THE_LEASE),
    Kind("stop leader for long", partial(stop_all, ["droverd"]), "leaders", seconds=BEYOND_THE_LEASE),
    Kind("cut leader off for long", partial(outlast_runs, partition), "leaders", (NETWORK,), BEYOND_THE_LEASE),
    Kind("hand over", hand_over, "leaders", ()),
    Kind("kill database", partial(end_service, "postgres", signal.SIGKILL), "keepers"),
    Kind("restart database", partial(end_service, "postgres", signal.SIGINT), "keepers"),
    Kind("stop database", partial(stop_all, ["postgres"]), "keepers"),
    Kind("end a database session", end_session, "keepers"),
]


@dataclass
class Fault:
    kind: Kind
    pause: float  # before it
    seconds: float
    chance: random.Random  # chooses its victims


def plan(kinds, seed, count):
    """Deals the kinds like a pack of cards, so each has come before any comes again."""
    chance = random.Random(seed)
    dealt = []
    while len(dealt) < count:
        dealt += chance.sample(kinds, len(kinds))
    return [Fault(kind, chance.uniform(0, LONGEST_PAUSE), kind.seconds or chance.uniform(0, LONGEST_FAULT),
                  random.Random(chance.random()))
            for kind in dealt[:count]]
