"""The farm of a fault test with its users and its recorder, from the start to the verdict."""

import json
import os
import re
import threading
import time
from collections import Counter

import rules
from machines import WORK, Machine, wait_for
from recorder import Recorder
from workload import Workload

HOSTS = ("node1", "node2", "node3")
DATABASE = os.environ.get("DATABASE_MACHINE")
SLOTS = int(os.environ["SLOTS"])
LICENCES = int(os.environ["LICENCES"])
SETTLING_SECONDS = 120
SETTLING_PAUSE = 0.3
MOST_SHOWN = 30
# A daemon may be killed, be told to stop, or refuse to start on a broken disk. It may not crash.
PROPER_EXITS = {"0", "1", "137", "143"}


class Site:
    def __init__(self):
        self.masters = HOSTS[:2] if DATABASE else HOSTS[:1]
        self.all = [Machine(name, ["droverd", "drover-execd"] if name in self.masters else ["drover-execd"])
                    for name in HOSTS]
        if DATABASE:
            self.all.append(Machine(DATABASE, ["postgres"]))
        self.first = self.all[0]
        self.workload = Workload()
        self.recorder = Recorder(WORK / "recorder.sock", self.workload.submissions)
        self.recorder.start()
        self.complaints = []
        threading.excepthook = self.note_exception
        threading.Thread(target=self.workload.follow_events, args=[self.hosts()[-1]], daemon=True).start()

    def note_exception(self, failure):
        threading.__excepthook__(failure)
        self.complaints.append(f"the test itself failed: {failure.exc_value!r}")

    def machines(self):
        return self.all

    def hosts(self):
        return self.all[:len(HOSTS)]

    def leaders(self):
        """The master that took office last. Asking the cluster would have to wait for it."""
        def last_epoch(machine):
            log = (WORK / "logs" / f"{machine.name}-droverd").read_text()
            return max(map(int, re.findall(r"this master leads, in epoch (\d+)", log)), default=0)

        return [max(self.all[:len(self.masters)], key=last_epoch)]

    def leaseholders(self):
        """Those whose runs hold leases. A lone master's own do not."""
        return self.hosts() if DATABASE else self.hosts()[1:]

    def keepers(self):
        """Those with the store on their disk."""
        return [self.all[-1] if DATABASE else self.first]

    def is_idle(self):
        listing = self.first.run("qstat", "-u", "*")
        return listing.returncode == 0 and not listing.stdout

    def leftovers(self):
        files = [path for host in self.hosts() for part in ("spool", "tmp") for path in host.disk.glob(f"cluster/{part}/*")]
        return files + list(self.recorder.alive.values())

    def settle(self):
        """With the faults over, all must come to an end by itself."""
        self.workload.is_over = True
        if not wait_for(lambda: not self.workload.is_busy() and self.is_idle(), SETTLING_SECONDS, SETTLING_PAUSE):
            listing = self.first.run("sh", "-c", "qstat -f -u '*' -explain aE; qstat -j '*'")
            processes = "".join(host.run("ps", "-eo", "stat,etime,wchan,args").stdout for host in self.hosts())
            self.complaints.append(f"jobs or commands do not end:\n{listing.stdout}{listing.stderr}{processes}")
        elif not wait_for(lambda: not self.leftovers(), SETTLING_SECONDS):
            self.complaints.append(f"left behind: {self.leftovers()}")

    def gather_evidence(self):
        lines = self.first.output("drover", "events", "--json").splitlines(keepends=True)
        records = json.loads(self.first.output("qacct", "-j", "--json"))
        wait_for(lambda: len(self.workload.followed) >= len(lines), SETTLING_SECONDS)
        accounting = (self.leaders()[0].disk / "cluster/default/common/accounting").read_text().splitlines()
        return rules.Evidence(self.workload.submissions, self.workload.crowd, self.workload.followed,
                              self.recorder.runs, SLOTS, LICENCES, lines, list(map(json.loads, lines)), records,
                              accounting)

    def judge(self):
        """Prints what happened and what was wrong. Returns the exit status of the test."""
        self.settle()
        evidence = self.gather_evidence()
        crashes = [f"a daemon crashed: {line}" for line in (WORK / "exits").read_text().splitlines()
                   if "drover" in line and line.split()[-1] not in PROPER_EXITS]
        describe(evidence)
        found = self.complaints + crashes + rules.violations(evidence)
        for line in found[:MOST_SHOWN]:
            print(line)
        print(f"{len(found)} violations")
        return 1 if found else 0


def describe(evidence):
    own = [record for record in evidence.records if record["name"] != "crowd" and record["step"] == 0]
    print("submissions:", tally(submission.verdict for submission in evidence.submissions.values()))
    print("runs witnessed:", tally(run.host for run in evidence.runs))
    print("records by failure code:", tally(record["result"]["failed"] for record in own))
    print(f"{len(evidence.events)} events, and a crowd of {len(evidence.crowd)} jobs")


def tally(items):
    return ", ".join(f"{item}: {count}" for item, count in sorted(Counter(items).items()))


def note(text):
    """The same clock as the runs', and the time of day for the daemons' logs."""
    with open(WORK / "logs/faults", "a") as log:
        print(f"{time.monotonic():.2f} {time.strftime('%T')} {text}", file=log)
