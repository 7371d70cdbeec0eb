"""The users of the fault test, and what the commands told them."""

import json
import random
import subprocess
import threading
import time
from dataclasses import dataclass

from machines import WORK

USER = "nobody"
CROWD_USER = "daemon"
ROUND = 6
LONGEST_PAUSE = 0.4
MOST_WAITING = 12
RETRY_SECONDS = 0.3
DURATIONS = (0, 0, 0.1, 0.3, 0.6, 2)
INTERFERENCE = 0.1  # the share of jobs that their owner deletes or requeues

ACKNOWLEDGED, REFUSED, IN_DOUBT = "acknowledged", "refused", "in doubt"


@dataclass
class Submission:
    name: str
    seconds: float = 0
    rerunnable: bool = False
    tasks: int = 1
    hosts: int = 1
    slots: int = 1  # on each host
    licences: int = 0
    waits: bool = False
    verdict: str = IN_DOUBT
    job: int = None
    said: str = ""
    status: int = None  # of qsub

    def options(self):
        words = ["-terse", "-cwd", "-N", self.name, "-o", "/dev/null", "-j", "y", "-r", "y" if self.rerunnable else "n"]
        if self.tasks > 1:
            words += ["-t", f"1-{self.tasks}"]
        if self.hosts * self.slots > 1:
            words += ["-pe", "mpi", self.hosts * self.slots, "-par", self.slots]
        if self.licences:
            words += ["-l", f"licence={self.licences}"]
        return words + (["-sync", "y"] if self.waits else [])

    def script(self):
        """No two are alike, so a job that gets another's shows."""
        witness = f"{WORK}/witness {WORK}/recorder.sock {self.name}"
        task = f'qrsh -inherit "$(sed -n "2s/ .*//p" "$PE_HOSTFILE")" {witness} part' if self.hosts > 1 else ""
        return f"#!/bin/sh\nexec {witness} main {task}\n"


# Only rerunnable jobs take licences: others may outlive their record on a host taken for dead.
SHAPES = (
    {},
    {"waits": True},
    {"slots": 2},
    {"tasks": 4},
    {"rerunnable": True, "waits": True},
    {"rerunnable": True, "licences": 1},
    {"rerunnable": True, "licences": 1, "tasks": 4},
    {"rerunnable": True, "tasks": 4},
    {"rerunnable": True, "hosts": 2},
)


class Workload:
    def __init__(self):
        self.submissions = {}  # by name
        self.crowd = []  # job ids
        self.followed = []  # the lines that a follower printed
        self.is_over = False
        self.threads = []

    def spawn(self, function, *arguments):
        thread = threading.Thread(target=function, args=arguments, daemon=True)
        thread.start()
        self.threads.append(thread)

    def is_busy(self):
        return any(thread.is_alive() for thread in self.threads)

    def submit(self, machine, submission, *options):
        self.submissions[submission.name] = submission
        qsub = machine.start("qsub", *submission.options(), *options, user=USER)
        try:
            with qsub.stdin:
                qsub.stdin.write(submission.script())
        except BrokenPipeError:
            pass  # the machine is off
        receipt = qsub.stdout.readline()
        if receipt:
            submission.job = int(receipt.split(".")[0])
            submission.verdict = ACKNOWLEDGED
        self.spawn(hear_out, qsub, submission)

    def keep_submitting(self, machine, seed):
        chance = random.Random(f"{seed} {machine.name}")
        count = 0
        while not self.is_over:
            time.sleep(chance.uniform(0, LONGEST_PAUSE))
            if count % ROUND == 0 and is_backed_up(machine):
                time.sleep(RETRY_SECONDS)
                continue
            count += 1
            submission = Submission(f"{machine.name}-{count}", chance.choice(DURATIONS), **chance.choice(SHAPES))
            self.submit(machine, submission)
            interference = chance.choice((["qdel"], ["qmod", "-rj"]))
            if chance.random() < INTERFERENCE and submission.job:
                machine.run(*interference, submission.job, user=USER)

    def gather_crowd(self, machine, size):
        self.crowd = list(map(int, machine.output(WORK / "crowd", size, user=CROWD_USER).split()))

    def delete_crowd(self, machine):
        while machine.run("qdel", "-u", CROWD_USER, user=CROWD_USER).returncode != 0:
            listing = machine.run("qstat", "-u", CROWD_USER)
            if listing.returncode == 0 and not listing.stdout:
                return
            time.sleep(RETRY_SECONDS)

    def follow_events(self, machine):
        """It never ends. If the command is killed, the next goes on from the last whole line."""
        while True:
            since = json.loads(self.followed[-1])["seq"] if self.followed else 0
            with machine.start("drover", "events", "--follow", "--json", "--since", since,
                               user=USER, stderr=subprocess.DEVNULL) as follower:
                self.followed.extend(line for line in follower.stdout if line.endswith("\n"))
            time.sleep(RETRY_SECONDS)


def is_backed_up(machine):
    return machine.run("qstat", "-s", "p", "-u", USER, user=USER).stdout.count("\n") > MOST_WAITING


def hear_out(qsub, submission):
    with qsub:
        submission.said = qsub.stderr.read()
    submission.status = qsub.returncode
    is_clear_no = submission.status == 1 and submission.said and "may yet run" not in submission.said
    if submission.verdict == IN_DOUBT and is_clear_no:
        submission.verdict = REFUSED
