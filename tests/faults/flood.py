"""Floods one of a test cluster's sockets as the user nobody: flood.py SOCKET BEHAVIOUR COUNT.

It starts as root. It prints one line on how it fared, and stays until its input has a line.
"""

import contextlib
import os
import pwd
import resource
import select
import signal
import socket
import struct
import sys
import time

VERSION = 1
DONE, FAILED, SUBMIT, GET_CONFIG, READ_EVENTS, EVENT, GET_STATUS = 1, 2, 10, 24, 29, 30, 31
READ_REVISIONS, CONNECT = 35, 170
HEADER = struct.Struct(">IHH")
LARGE = 15 << 20
USER_HOLD = 1
TIMEOUT_SECONDS = 60


def pack(value):
    """As much of msgpack as Drover's records need."""
    if value is True:
        return b"\xc3"
    if isinstance(value, int):
        return struct.pack(">Bq", 0xD3, value)
    if isinstance(value, bytes):
        return struct.pack(">BI", 0xC6, len(value)) + value
    if isinstance(value, list):
        return struct.pack(">BI", 0xDD, len(value)) + b"".join(map(pack, value))
    return struct.pack(">BI", 0xDF, len(value)) + b"".join(pack(k) + pack(v) for k, v in value.items())


def frame(kind, record):
    body = pack(record)
    return HEADER.pack(len(body), VERSION, kind) + body


def connect(path, user="nobody"):
    peer = socket.socket(socket.AF_UNIX)
    os.seteuid(pwd.getpwnam(user).pw_uid)
    peer.connect(path)
    os.seteuid(0)
    peer.settimeout(TIMEOUT_SECONDS)
    return peer


def send(path, data, user="nobody"):
    peer = connect(path, user)
    with contextlib.suppress(ConnectionError):
        peer.sendall(data)
    return peer


def receive_exactly(peer, size):
    data = b""
    while len(data) < size:
        more = peer.recv(size - len(data))
        if not more:
            raise ConnectionError("the daemon hung up")
        data += more
    return data


def receive(peer):
    """The type of the next message."""
    size, _, kind = HEADER.unpack(receive_exactly(peer, HEADER.size))
    receive_exactly(peer, size)
    return kind


def catch_up(path):
    """Returns once the daemon has dealt with all earlier callers."""
    with send(path, frame(GET_STATUS, {}), "root") as peer:
        receive(peer)


def stay(line):
    print(line, flush=True)
    sys.stdin.readline()


def stay_with(path, peers):
    catch_up(path)
    poll = select.poll()
    for peer in peers:
        poll.register(peer, select.POLLRDHUP)
    stay(f"kept {len(peers) - len(poll.poll(0))}")


def idle(path, count):
    stay_with(path, [connect(path) for _ in range(count)])


def unfinished_frames(path, count):
    data = HEADER.pack(LARGE + 1, VERSION, SUBMIT) + bytes(LARGE)
    stay_with(path, [send(path, data) for _ in range(count)])


def large_followers(path, count):
    data = frame(READ_EVENTS, {3: True, 4: b"x" * LARGE})
    stay_with(path, [send(path, data) for _ in range(count)])


def unread_replies(path, count):
    peers = []
    for _ in range(count):
        peers.append(send(path, frame(GET_CONFIG, {})))
        select.select(peers[-1:], [], [], TIMEOUT_SECONDS)
    stay_with(path, peers)


def unread_revisions(path, count):
    """Asks for revision 2 many times at once, which the master has to read from the store."""
    peers = [send(path, frame(READ_REVISIONS, {1: 2})) for _ in range(count)]
    for peer in peers:
        select.select([peer], [], [], TIMEOUT_SECONDS)
    stay_with(path, peers)


def followers(path, count):
    """Waits for events as qsub -sync and DRMAA do."""
    peers = [send(path, frame(READ_EVENTS, {3: True})) for _ in range(count)]
    stay_with(path, peers)
    print("told", sum(receive(peer) == EVENT for peer in peers))


def stalled_calls(path, count):
    """Has drover-bridge call a port of this machine that never answers."""
    with socket.create_server(("127.0.0.1", 0), backlog=count) as mute:
        address = b"127.0.0.1:%d" % mute.getsockname()[1]
        peers, calls = [], []
        for _ in range(count):
            peers.append(send(path, frame(CONNECT, {2: address, 3: b"00", 4: bytes(32)})))
            if mute in select.select([mute, peers[-1]], [], [], TIMEOUT_SECONDS)[0]:
                calls.append(mute.accept())
        stay(f"kept {len(calls)}")


def submission(token, selections):
    spec = {1: b"job", 2: b"true", 4: True, 10: b"/", 11: b"here", 25: {9: selections}}
    return frame(SUBMIT, {1: token, 2: spec, 5: USER_HOLD})


def submit_before_another(path, count, selections):
    """All are in the master's sockets at once, and the one of the user daemon is the last."""
    peers = [connect(path) for _ in range(count)] + [connect(path, "daemon")]
    for peer in peers:
        peer.sendall(frame(GET_STATUS, {}))
        while receive(peer) != DONE:
            pass
    master = struct.unpack("iII", peers[0].getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))[0]
    os.kill(master, signal.SIGSTOP)
    try:
        for token, peer in enumerate(peers, start=time.time_ns()):
            peer.sendall(submission(token, selections))
    finally:
        os.kill(master, signal.SIGCONT)
    catch_up(path)
    stay("sent")
    print("accepted", sum(receive(peer) != FAILED for peer in peers))


def submissions(path, count):
    submit_before_another(path, count, [])


def costly_submissions(path, count):
    submit_before_another(path, count, [b"mem>1||" * 1000 + b"1"])


BEHAVIOURS = (
    idle,
    unfinished_frames,
    large_followers,
    unread_replies,
    unread_revisions,
    followers,
    stalled_calls,
    submissions,
    costly_submissions,
)
most_descriptors = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
resource.setrlimit(resource.RLIMIT_NOFILE, (most_descriptors, most_descriptors))
{act.__name__: act for act in BEHAVIOURS}[sys.argv[2]](sys.argv[1], int(sys.argv[3]))
