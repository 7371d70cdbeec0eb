#!/usr/bin/env python3
"""server.py DIRECTORY FEATURE=SEATS...: a stand-in for a FlexLM server.

It listens on the loopback interface, or on the address in DIRECTORY/address if there is that file.
It writes its port to DIRECTORY/port, and a line "TIME EVENT FEATURE IN-USE" to DIRECTORY/log for
each checkout, return and denial. A connection carries one request, which is a line:

  checkout USER HOST FEATURE SEATS   is answered "granted" or "denied"; the seats are out until the
                                     connection closes
  lmstat                             is answered as `lmutil lmstat -a` would be

The file DIRECTORY/lag holds the seconds by which that answer is late, and so out of date. While
DIRECTORY/answer exists, its text is the answer instead.
"""
import asyncio
import itertools
import sys
import time
from pathlib import Path

SERVER = "standin/27000"


def plural(count):
    return f"{count} license" + ("" if count == 1 else "s")


class Server:
    def __init__(self, directory, issued):
        self.directory = directory
        self.issued = issued
        self.checkouts = {feature: {} for feature in issued}
        self.handles = itertools.count(101)
        self.log = open(directory / "log", "a", buffering=1)

    def in_use(self, feature):
        return sum(seats for seats, _ in self.checkouts[feature].values())

    def note(self, event, feature):
        print(f"{time.time():.3f} {event} {feature} {self.in_use(feature)}", file=self.log)

    def describe(self):
        lines = ["License server status: 27000@standin", "standin: license server UP (MASTER) v11"]
        for feature, issued in self.issued.items():
            lines += [
                "",
                f"Users of {feature}:  (Total of {plural(issued)} issued;"
                f"  Total of {plural(self.in_use(feature))} in use)",
            ]
            if self.checkouts[feature]:
                lines += [f'  "{feature}" v1.0, vendor: standind', "  floating license", ""]
            lines += [line for _, line in self.checkouts[feature].values()]
        return "\n".join(lines) + "\n"

    async def report(self, writer):
        answer, lag = self.directory / "answer", self.directory / "lag"
        text = answer.read_text() if answer.exists() else self.describe()
        await asyncio.sleep(float(lag.read_text() or 0) if lag.exists() else 0)
        writer.write(text.encode())

    async def lend(self, reader, writer, user, host, feature, seats):
        if self.in_use(feature) + seats > self.issued[feature]:
            self.note("denial", feature)
            writer.write(b"denied\n")
            return
        handle = next(self.handles)
        start = time.strftime("%a %-m/%-d %-H:%M")
        line = f"    {user} {host} /dev/tty (v1.0) ({SERVER} {handle}), start {start}"
        self.checkouts[feature][handle] = seats, line + (f", {plural(seats)}" if seats > 1 else "")
        self.note("checkout", feature)
        try:
            writer.write(b"granted\n")
            await reader.readline()
        finally:
            del self.checkouts[feature][handle]
            self.note("return", feature)

    async def serve(self, reader, writer):
        try:
            words = (await reader.readline()).decode().split()
            if words == ["lmstat"]:
                await self.report(writer)
            elif words:
                await self.lend(reader, writer, *words[1:4], int(words[4]))
        except ConnectionError:
            pass
        writer.close()


async def main(directory, *features):
    directory = Path(directory)
    issued = {name: int(seats) for name, seats in (feature.split("=") for feature in features)}
    named = directory / "address"
    address = named.read_text().strip() if named.exists() else "127.0.0.1"
    listener = await asyncio.start_server(Server(directory, issued).serve, address, 0)
    (directory / "port.new").write_text(f"{listener.sockets[0].getsockname()[1]}\n")
    (directory / "port.new").rename(directory / "port")
    await listener.serve_forever()


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    asyncio.run(main(*sys.argv[1:]))
