"""The checker. Each rule takes the evidence of a test, and yields a sentence for each violation."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime

from workload import ACKNOWLEDGED, REFUSED

RUN_ENDINGS = ("ended", "requeued", "erred")
DELETED_WAITING, LOST, REQUEUED, KILLED = 1, 19, 25, 100
# A record's times enclose the witness's, by as much as a stopped or starved shepherd adds.
EARLY_SECONDS = 0.1
LATE_SECONDS = 60


@dataclass
class Evidence:
    submissions: dict  # what users were told, by the job's name
    crowd: list
    followed: list  # the lines of events as they were announced
    runs: list  # what the jobs themselves recorded
    slots: int  # of each host
    licences: int
    event_lines: list  # the rest is what the cluster says afterwards
    events: list
    records: list
    accounting: list  # the lines of the leading master's file


def tasks_of(entry):
    span = entry["tasks"]
    return [(entry["job"], task) for task in range(span["first"], span["last"] + 1, span["step"])]


def grouped(items, key):
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def of_type(evidence, *types):
    return [event for event in evidence.events if event["type"] in types]


def script_records(evidence):
    return grouped((record for record in evidence.records if record["step"] == 0), lambda record: tasks_of(record)[0])


def main_runs(evidence):
    return grouped((run for run in evidence.runs if run.is_main), lambda run: (run.job, run.task))


def answers_were_true(evidence):
    jobs = grouped(of_type(evidence, "submitted"), lambda event: event["name"])
    for name, submission in evidence.submissions.items():
        ids = [event["job"] for event in jobs[name]]
        if submission.verdict == ACKNOWLEDGED and ids != [submission.job]:
            yield f"{name} was acknowledged as job {submission.job}, and the history has {ids}"
        elif submission.verdict == REFUSED and ids:
            yield f"{name} was refused, and yet became {ids}: {submission.said}"
        elif len(ids) > 1:
            yield f"{name} became several jobs: {ids}"
    if [event["job"] for event in jobs["crowd"]] != evidence.crowd:
        yield "the crowd in the history is not the one that was acknowledged"


def announcements_were_true(evidence):
    if [event["seq"] for event in evidence.events] != list(range(1, len(evidence.events) + 1)):
        yield "the events are not numbered 1, 2, 3 and so on"
    for heard, kept in zip(evidence.followed, evidence.event_lines):
        if heard != kept:
            yield f"a follower heard {heard} where the history has {kept}"
            return
    if len(evidence.followed) != len(evidence.event_lines):
        yield f"a follower heard {len(evidence.followed)} events of {len(evidence.event_lines)}"


def each_task_ended_once(evidence):
    ends = Counter(task for event in of_type(evidence, "ended", "deleted") for task in tasks_of(event))
    finishes = Counter(event["job"] for event in of_type(evidence, "finished"))
    for event in of_type(evidence, "submitted"):
        if finishes[event["job"]] != 1:
            yield f"job {event['job']} finished {finishes[event['job']]} times"
        for task in tasks_of(event):
            if ends[task] != 1:
                yield f"task {task} ended {ends[task]} times"
    for task, runs in main_runs(evidence).items():
        if len(runs) > 1 and not evidence.submissions[runs[0].name].rerunnable:
            yield f"task {task} is not rerunnable, and ran as {runs}"


def ends_once(evidence):
    yield from answers_were_true(evidence)
    yield from announcements_were_true(evidence)
    yield from each_task_ended_once(evidence)


def starts_with_company(evidence):
    """Replays the history, and yields each start with the starts of the runs that were not over."""
    running = {}
    for event in of_type(evidence, "started", *RUN_ENDINGS):
        if event["type"] == "started":
            yield event, running.values()
            running[tasks_of(event)[0]] = event
        else:
            running.pop(tasks_of(event)[0], None)


def no_overlap(evidence):
    for run in evidence.runs:
        for other in run.beside:
            if run.is_main and (other.job, other.task) == (run.job, run.task):
                yield f"{run} began while {other} was alive"
    for start, company in starts_with_company(evidence):
        if any(tasks_of(other) == tasks_of(start) for other in company):
            yield f"event {start['seq']} starts {tasks_of(start)}, which was running"


def excess(evidence, host, holders):
    """`holders` has the name and host of each run, and whether it is a job's script."""
    slots = sum(evidence.submissions[name].slots for name, place, _ in holders if place == host)
    licences = sum(evidence.submissions[name].licences for name, _, is_main in holders if is_main)
    if slots > evidence.slots:
        yield f"{slots} slots of {evidence.slots} in use on {host}"
    if licences > evidence.licences:
        yield f"{licences} licences of {evidence.licences} in use"


def no_oversubscription(evidence):
    for run in evidence.runs:
        holders = [(each.name, each.host, each.is_main) for each in (run, *run.beside)]
        for what in excess(evidence, run.host, holders):
            yield f"{what} when {run} began beside {run.beside}"
    for start, company in starts_with_company(evidence):
        holders = [(each["name"], each["host"], True) for each in (start, *company)]
        for what in excess(evidence, start["host"], holders):
            yield f"{what} after event {start['seq']}"


def wall_seconds(result):
    start, end = (datetime.fromisoformat(result[key].rstrip("Z")) for key in ("start_time", "end_time"))
    return (end - start).total_seconds()


def describes(record, run):
    result = record["result"]
    if (record["name"], record["host"]) != (run.name, run.host):
        return False
    if result["failed"]:
        return result["failed"] in (LOST, REQUEUED, KILLED)
    if result["exit_status"] != run.status:
        return False
    return run.told - run.began - EARLY_SECONDS <= wall_seconds(result) <= run.gone - run.began + LATE_SECONDS


def account_for(records, runs):
    """Each run has its record, in order. A failed record may lack a run, which died before it spoke."""
    if not records:
        return not runs
    if runs and describes(records[0], runs[0]) and account_for(records[1:], runs[1:]):
        return True
    is_excused = records[0]["result"]["failed"] in (DELETED_WAITING, LOST, REQUEUED, KILLED)
    return is_excused and account_for(records[1:], runs)


def summary(record):
    result = record["result"]
    return (record["host"], *(result[key] for key in ("failed", "exit_status", "reason", "start_time", "end_time")))


def records_match_runs(evidence):
    records = script_records(evidence)
    runs = main_runs(evidence)
    submitted = {task for event in of_type(evidence, "submitted") for task in tasks_of(event)}
    for task in sorted(submitted | set(records) | set(runs)):
        own = records[task]
        if [record["interim"] for record in own] != [True] * (len(own) - 1) + [False]:
            yield f"task {task} has not one final record, after all others: {list(map(summary, own))}"
        elif not account_for(own, runs[task]):
            told = [(run, run.status) for run in runs[task]]
            yield f"task {task} ran as {told}, and is recorded as {list(map(summary, own))}"


def records_are_sound(evidence):
    for record in evidence.records:
        result = record["result"]
        submission = evidence.submissions.get(record["name"])
        if result["start_time"] and wall_seconds(result) < 0:
            yield f"record {record['number']} ends before it starts: {summary(record)}"
        if record["step"] or not submission:
            continue
        if record["host"] and record["slots"] != submission.hosts * submission.slots:
            yield f"record {record['number']} has {record['slots']} slots"
        if submission.rerunnable and result["failed"] == LOST and not record["interim"] and not was_deleted(evidence, record):
            yield f"task {tasks_of(record)} was lost and not run again: {summary(record)}"
        has_verdict = submission.waits and "exited with exit code" in submission.said
        if has_verdict and not record["interim"] and f"exit code {result['exit_status']}." not in submission.said:
            yield f"qsub -sync said {submission.said!r} of {summary(record)}"


def was_deleted(evidence, record):
    return any(event["job"] == record["job"] for event in of_type(evidence, "killing"))


def file_matches_records(evidence):
    """A master that stood by begins its file when it first leads."""
    job_column, failed_column, status_column = 5, 11, 12
    heading, *lines = evidence.accounting
    before = int(re.search(r"continues after record (\d+)", heading)[1])
    # Tasks that were deleted together while waiting share one number, and one line.
    numbered = {record["number"]: record for record in evidence.records if record["number"] > before}
    expected = [(record["job"], record["result"]["failed"], record["result"]["exit_status"])
                for record in numbered.values()]
    rows = (line.split(":") for line in lines)
    found = [(int(row[job_column]), int(row[failed_column]), int(row[status_column])) for row in rows]
    if found != expected:
        yield f"the accounting file's {len(found)} lines differ from qacct's {len(expected)} records"


def true_accounting(evidence):
    yield from records_match_runs(evidence)
    yield from records_are_sound(evidence)
    yield from file_matches_records(evidence)


RULES = {
    "ends once": ends_once,
    "no overlap": no_overlap,
    "no oversubscription": no_oversubscription,
    "true accounting": true_accounting,
}


def violations(evidence):
    return [f"{name}: {sentence}" for name, rule in RULES.items() for sentence in rule(evidence)]
