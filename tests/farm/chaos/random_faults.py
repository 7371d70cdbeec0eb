"""random_faults.py SEED CROWD [COUNT]: strikes a farm under load, by default with each fault once."""

import sys
import threading
import time
from collections import defaultdict

import faults
from machines import wait_for
from testbed import DATABASE, Site, note, tally

VICTIM_SECONDS = 3  # how long a fault waits for a process of its kind to exist
CROWD_MOMENT = 0.2  # the share of the faults that comes before the deletion


class Striker:
    def __init__(self, site):
        self.site = site
        self.lanes = defaultdict(threading.Lock)
        self.threads = []
        self.struck = []

    def begin(self, fault):
        """Waits until the fault's lanes are free, and leaves it to a thread."""
        time.sleep(fault.pause)
        machine = fault.chance.choice(getattr(self.site, fault.kind.victims)())
        locks = [self.lanes[machine.name, lane] for lane in fault.kind.lanes]
        for lock in locks:
            lock.acquire()
        thread = threading.Thread(target=self.strike, args=(fault, machine, locks), daemon=True)
        thread.start()
        self.threads.append(thread)

    def strike(self, fault, machine, locks):
        def found_victim():
            return fault.kind.strike(self.site, machine, fault.seconds, fault.chance) is not False

        note(f"{fault.kind.name} on {machine.name}, for {fault.seconds:.2f} s")
        try:
            if wait_for(found_victim, VICTIM_SECONDS):
                self.struck.append(fault.kind.name)
        finally:
            for lock in locks:
                lock.release()

    def finish(self):
        for thread in self.threads:
            thread.join()


def choose_kinds(is_short):
    """A short run on PostgreSQL leaves those that concern only hosts to the one on SQLite."""
    if not DATABASE:
        return faults.KINDS
    return faults.DATABASE_KINDS + [kind for kind in faults.KINDS
                                    if not is_short or kind.victims not in ("hosts", "leaseholders")]


def main(seed, crowd, count=None):
    site = Site()
    kinds = choose_kinds(is_short=not count)
    count = count or len(kinds)
    site.workload.gather_crowd(site.first, crowd)
    for host in site.hosts():
        site.workload.spawn(site.workload.keep_submitting, host, seed)
    striker = Striker(site)
    for number, fault in enumerate(faults.plan(kinds, seed, count)):
        if number == int(count * CROWD_MOMENT):
            note("delete the crowd")
            site.workload.spawn(site.workload.delete_crowd, site.first)
        striker.begin(fault)
    striker.finish()
    print(f"{len(striker.struck)} of {count} faults found a victim:", tally(striker.struck))
    return site.judge()


sys.exit(main(*map(int, sys.argv[1:])))
