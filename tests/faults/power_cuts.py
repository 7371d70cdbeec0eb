"""power_cuts.py LOG BEFORE AFTER SEED SAMPLES: cuts the power after each line of a log of writes.

BEFORE and AFTER are the store's directory at the log's two ends. write_log_shim.c explains the
lines, to which the test adds "acknowledged JOB 0". Every disk that a cut may leave must hold a
sound database, with each job acknowledged so far and its script. SAMPLES of them are kept as
cut.N/, with those jobs in cut.N.jobs, for a real master to open.
"""

import random
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

SECTOR = 512


def apply(content, change):
    offset, data = change
    content.extend(bytes(max(0, offset - len(content))))
    if data is None:
        del content[offset:]
    else:
        content[offset:offset + len(data)] = data


def sectors(offset, data):
    edges = [offset, *range(offset - offset % SECTOR + SECTOR, offset + len(data), SECTOR), offset + len(data)]
    return [(start, data[start - offset:end - offset]) for start, end in zip(edges, edges[1:])]


class File:
    def __init__(self, content=b""):
        self.durable = bytearray(content)
        self.changes = []  # since the first that is not certainly on the disk, each with its state

    def add(self, changes):
        self.changes += [[change, "unsynced"] for change in changes]

    def sync(self, outcome):
        """What a failed sync should have written, Linux never tries to write again."""
        for entry in self.changes:
            if entry[1] == "unsynced":
                entry[1] = outcome
        while self.changes and self.changes[0][1] == "synced":
            apply(self.durable, self.changes.pop(0)[0])

    def content(self, survives):
        content = bytearray(self.durable)
        for change, state in self.changes:
            if state == "synced" or survives():
                apply(content, change)
        return bytes(content)


class Disk:
    def __init__(self, directory):
        self.files = {name: File(content) for name, content in read_directory(directory).items()}
        self.durable_files = dict(self.files)

    def perform(self, action, name, number, data=""):
        if name == ".":
            if action == "sync":
                self.durable_files = dict(self.files)
        elif action == "unlink":
            del self.files[name]
        elif action in ("sync", "failed-sync"):
            self.files.setdefault(name, File()).sync("synced" if action == "sync" else "dropped")
        else:
            changes = sectors(int(number), bytes.fromhex(data)) if action == "write" else [(int(number), None)]
            self.files.setdefault(name, File()).add(changes)

    def image(self, survives):
        """`survives` is asked about each unsynced sector, and about the directory."""
        files = self.files if survives() else self.durable_files
        return {name: file.content(survives) for name, file in files.items()}


def read_directory(directory):
    return {path.name: path.read_bytes() for path in Path(directory).iterdir()}


def write_directory(directory, image):
    shutil.rmtree(directory, ignore_errors=True)
    directory.mkdir()
    for name, content in image.items():
        (directory / name).write_bytes(content)


def fault_of(directory, jobs):
    try:
        with closing(sqlite3.connect(directory / "drover.db")) as store:
            store.executescript("PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = OFF")
            (verdict,) = store.execute("PRAGMA integrity_check").fetchone()
            known = {job for (job,) in store.execute("SELECT job FROM events")}
            # A damaged row can hold a value of any type.
            blobs = store.execute("SELECT data FROM blobs WHERE typeof(data) = 'blob'")
            scripts = b"".join(data for (data,) in blobs if data)
    except (sqlite3.Error, UnicodeDecodeError) as error:
        return str(error)
    missing = [job for job in jobs if job not in known or b"script of job %d." % job not in scripts]
    if missing:
        return f"jobs {missing} are lost"
    return None if verdict == "ok" else verdict


def cuts(disk, lines, chance):
    """Yields a line's number, the jobs acknowledged by then, and a disk: each such pair only once."""
    fates = (lambda: False, lambda: True, lambda: chance.random() < 0.5, lambda: chance.random() < 0.95)
    jobs = []
    seen = set()
    for number, line in enumerate(lines, 1):
        words = line.split()
        if words[0] == "acknowledged":
            jobs = [*jobs, int(words[1])]
        else:
            disk.perform(*words)
        for image in map(disk.image, fates):
            key = hash((len(jobs), *image.items()))
            if key not in seen:
                seen.add(key)
                yield number, jobs, image


def main(log, before, after, seed, samples):
    chance = random.Random(seed)
    disk = Disk(before)
    lines = Path(log).read_text().splitlines()
    tried = []
    with tempfile.TemporaryDirectory(dir=".") as scratch:
        directory = Path(scratch, "store")
        for number, jobs, image in cuts(disk, lines, chance):
            write_directory(directory, image)
            fault = fault_of(directory, jobs)
            if fault:
                sys.exit(f"after a cut at line {number}: {fault}")
            tried.append((jobs, image))
    if disk.image(lambda: True) != read_directory(after):
        sys.exit("the log misses some writes")
    for number, (jobs, image) in enumerate(chance.sample(tried, min(int(samples), len(tried)))):
        write_directory(Path(f"cut.{number}"), image)
        Path(f"cut.{number}.jobs").write_text("".join(f"{job}\n" for job in jobs))
    print(f"{len(tried)} disks from {len(lines)} cuts")


main(*sys.argv[1:])
