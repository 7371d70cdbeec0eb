"""Misbehaves on one of a test cluster's sockets: bad_client.py SOCKET BEHAVIOUR."""

import random
import socket
import struct
import sys

VERSION = 1
HIGHEST_TYPE = 80
LIST_JOBS = 16
GET_CONFIG = 24
MAX_SIZE = 16 << 20
TIMEOUT_SECONDS = 20
STALL_SECONDS = 0.5
REQUESTS_AT_ONCE = 1000
EMPTY_MAP = b"\x80"
BAD_BODIES = [
    b"",
    EMPTY_MAP,
    b"\xc1",  # no msgpack value starts so
    b"\xdf\xff\xff\xff\xff",  # a map that claims four billion entries
    b"\x81\x01\xc6\xff\xff\xff\xff",  # a field that claims four gigabytes
    b"\x81\x01" * 5000 + EMPTY_MAP,  # deep nesting
    b"\x82\x01\xa1x\x02\xff",  # fields of the wrong types
]


def header(size, kind, version=VERSION):
    return struct.pack(">IHH", size, version, kind)


def frame(kind, body):
    return header(len(body), kind) + body


def connect(path):
    peer = socket.socket(socket.AF_UNIX)
    peer.settimeout(TIMEOUT_SECONDS)
    peer.connect(path)
    return peer


def expect_hang_up(path, data, then_close):
    """Raises a time-out if the daemon keeps the connection."""
    with connect(path) as peer:
        try:
            peer.sendall(data)
            if then_close:
                peer.shutdown(socket.SHUT_WR)
            while peer.recv(MAX_SIZE):
                pass
        except ConnectionError:
            pass


def bad_headers(path):
    expect_hang_up(path, header(MAX_SIZE + 1, LIST_JOBS), False)
    expect_hang_up(path, header(0xFFFFFFFF, LIST_JOBS), False)
    expect_hang_up(path, header(1, LIST_JOBS, VERSION + 1) + EMPTY_MAP, False)
    expect_hang_up(path, random.Random(1).randbytes(1 << 20), False)
    whole = frame(LIST_JOBS, EMPTY_MAP)
    for size in range(len(whole)):
        expect_hang_up(path, whole[:size], True)


def bad_bodies(path):
    for kind in range(HIGHEST_TYPE):
        for body in BAD_BODIES:
            expect_hang_up(path, frame(kind, body), True)


def stay_connected():
    print("stuck", flush=True)
    sys.stdin.readline()


def half_a_frame(path):
    with connect(path) as peer:
        peer.sendall(header(MAX_SIZE, LIST_JOBS) + EMPTY_MAP)
        stay_connected()


def never_read(path):
    """Fails if the daemon goes on taking requests whose answers nobody reads."""
    requests = frame(GET_CONFIG, EMPTY_MAP) * REQUESTS_AT_ONCE
    with connect(path) as peer:
        peer.settimeout(STALL_SECONDS)
        try:
            for _ in range(MAX_SIZE // len(requests)):
                peer.sendall(requests)
        except socket.timeout:
            stay_connected()
            return
    sys.exit("the daemon never stopped reading")


BEHAVIOURS = {act.__name__: act for act in (bad_headers, bad_bodies, half_a_frame, never_read)}
BEHAVIOURS[sys.argv[2]](sys.argv[1])
