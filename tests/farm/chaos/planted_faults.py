"""Breaks each rule for real, by what no administrator should do, to show that the checker notices."""

import shutil
import signal
import sys

from faults import flag
from machines import farm, wait_for
from testbed import SETTLING_SECONDS, SLOTS, Site
from workload import Submission

FOR_EVER = float("inf")


def expect(condition):
    if not wait_for(condition, SETTLING_SECONDS):
        raise TimeoutError


def runs_of(site, submission):
    return [run for run in site.recorder.runs if run.name == submission.name]


def with_master_down(site, action):
    with flag(site.first.control / "droverd.down"):
        site.first.processes("droverd")[0].send(signal.SIGTERM)
        expect(lambda: not site.first.processes("droverd"))
        action()


def lose_a_job(site):
    """An old copy of the store is put back."""
    store = site.first.disk / "cluster/store"
    copy = site.first.disk / "copy"
    with_master_down(site, lambda: shutil.copytree(store, copy))
    site.workload.submit(site.first, Submission("forgotten"), "-h")
    with_master_down(site, lambda: shutil.copytree(copy, store, dirs_exist_ok=True))


def run_a_task_twice_at_once(site):
    """A host is declared dead that only lacks its execd."""
    host = site.hosts()[-1]
    twice = Submission("twice", FOR_EVER, rerunnable=True)
    site.first.output("qconf", "-mattr", "global", "reschedule_unknown", "0", "global")
    site.first.output("qmod", "-d", "*")
    site.first.output("qmod", "-e", f"all.q@{host.name}")
    site.workload.submit(site.first, twice)
    expect(lambda: runs_of(site, twice))
    site.first.output("qmod", "-e", "*")
    with flag(host.control / "drover-execd.down"):
        host.processes("drover-execd")[0].send(signal.SIGKILL)
        expect(lambda: site.first.run("drover", "host", "dead", host.name).returncode == 0)
        expect(lambda: len(runs_of(site, twice)) == 2)
    twice.seconds = 0


def oversubscribe_a_host(site):
    """A second queue gives it as many slots again."""
    tasks = Submission("crammed", FOR_EVER, tasks=SLOTS + 1)
    site.first.output("sh", "-c", "qconf -sq all.q | sed 's/^qname .*/qname extra.q/' >extra && qconf -Aq extra")
    site.workload.submit(site.first, tasks, "-l", f"h={site.first.name}")
    expect(lambda: len(runs_of(site, tasks)) == tasks.tasks)
    tasks.seconds = 0


def falsify_a_record(site):
    """The script hides its witness's exit status."""
    class Liar(Submission):
        def script(self):
            return super().script().replace("exec ", "") + "exit 0\n"

    site.workload.submit(site.first, Liar("liar"))


def main():
    site = Site()
    for plant in (lose_a_job, run_a_task_twice_at_once, oversubscribe_a_host, falsify_a_record):
        plant(site)
    return site.judge()


sys.exit(main())
