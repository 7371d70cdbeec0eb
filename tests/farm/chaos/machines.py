"""The machines of farm.bash as the fault test handles them: commands, processes, disks and clocks."""

import os
import pwd
import shutil
import signal
import struct
import subprocess
import time
from pathlib import Path

WORK = Path.cwd()
DAEMONS = Path(shutil.which("drover")).resolve().parent.parent / "sbin"
COMMAND_SECONDS = 600
BLOCK = 4096
POLL_SECONDS = 0.05
EXIT_SIGNAL_FIELD = 35  # in /proc/PID/stat, counted from the state


def farm(function, *arguments):
    """Calls a function that chaos.bash has exported."""
    subprocess.run(["bash", "-ec", '"$@"', "farm", function, *arguments], check=True)


def wait_for(condition, seconds, pause=POLL_SECONDS):
    """Returns whether the condition came true in time."""
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(pause)
    return True


def is_leak_checker(status):
    """At exit, LeakSanitizer clones a process of the same name, and spins for ever if that is killed."""
    return status.rpartition(") ")[2].split()[EXIT_SIGNAL_FIELD] == "0"


class Process:
    """Held by its directory in its machine's /proc, so that no signal can reach another process."""

    def __init__(self, directory):
        self.fd = os.open(directory, os.O_RDONLY | os.O_DIRECTORY)

    def __del__(self):
        if hasattr(self, "fd"):
            os.close(self.fd)

    def send(self, number):
        try:
            signal.pidfd_send_signal(self.fd, number)
        except ProcessLookupError:
            pass


class Machine:
    def __init__(self, name, services):
        self.name = name
        self.services = services
        self.disk = WORK / "disks" / name
        self.control = WORK / "control" / name

    def init_pid(self):
        return (WORK / "power" / self.name).read_text().strip()

    def start(self, *words, user="root", **options):
        """Starts a command. On a machine that is off, it fails."""
        account = pwd.getpwnam(user)
        try:
            target = self.init_pid()
        except FileNotFoundError:
            target = ""
        entry = ["nsenter", "--target", target, "--net", "--uts", "--ipc", "--mount", "--pid", f"--wdns={WORK}",
                 f"--setuid={account.pw_uid}", f"--setgid={account.pw_gid}"]
        command = [*entry, "timeout", "-s", "KILL", str(COMMAND_SECONDS), *map(str, words)]
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        environment = {**os.environ, "DROVER_ROOT": str(WORK / "disk/cluster"), "HOME": str(WORK)}
        return subprocess.Popen(command, text=True, env=environment, **{**streams, **options})

    def run(self, *words, user="root"):
        process = self.start(*words, user=user)
        out, err = process.communicate()
        return subprocess.CompletedProcess(words, process.returncode, out, err)

    def output(self, *words, user="root"):
        """What a command prints, which must succeed."""
        result = self.run(*words, user=user)
        if result.returncode != 0:
            raise RuntimeError(f"{words} on {self.name}: status {result.returncode}: {result.stderr}")
        return result.stdout

    def processes(self, name):
        """The live processes of that name, oldest first."""
        found = []
        proc = Path("/proc", self.init_pid(), "root/proc")
        for pid in sorted(int(entry) for entry in os.listdir(proc) if entry.isdigit()):
            try:
                status = (proc / str(pid) / "stat").read_text()
                if f"({name}) " in status and f"({name}) Z" not in status and not is_leak_checker(status):
                    found.append(Process(proc / str(pid)))
            except (FileNotFoundError, ProcessLookupError):
                pass
        return found

    def start_services(self):
        for service in self.services:
            farm("supervise", self.name, service)

    def shift_clock(self, seconds):
        with open(self.control / "clock", "r+b") as file:
            file.write(struct.pack("q", seconds))

    def resize_disk(self, size):
        return subprocess.run(["mount", "-o", f"remount,size={size}", self.disk], stderr=subprocess.DEVNULL).returncode == 0

    def fill_disk(self):
        """Shrinking it first spares the memory. That fails if the disk has grown meanwhile."""
        wait_for(lambda: self.resize_disk(shutil.disk_usage(self.disk).used + 64 * BLOCK), COMMAND_SECONDS)
        with open(self.disk / "filler", "wb", buffering=0) as filler:
            try:
                while True:
                    filler.write(bytes(BLOCK))
            except OSError:
                pass

    def make_room(self):
        (self.disk / "filler").unlink()
        self.resize_disk(os.environ["DISK_SIZE"])
