#!/usr/bin/env python3
"""passes.py get JOB | use PASS

Prints a pass to a job's output; or tries one, and prints whether the door that it leads to opens.
"""
import os
import socket
import struct
import sys

DONE, CONNECT, GET_FILE_PASS = 1, 170, 172
PURPOSE_OUTPUT = 1
BIN_8 = 0xC4
FIELDS_OF_PASS = 4


def ask(daemon, kind, body):
    with socket.socket(socket.AF_UNIX) as link:
        link.settimeout(60)
        link.connect(f"{os.environ['DROVER_ROOT']}/run/{daemon}.sock")
        link.sendall(struct.pack(">IHH", len(body), 1, kind) + body)
        size, _, kind = struct.unpack(">IHH", link.recv(8, socket.MSG_WAITALL))
        return kind, link.recv(size, socket.MSG_WAITALL)


def leading_pass(reply):
    """The reply is a msgpack map, whose first value is the pass: a map of byte strings."""
    start = 2
    end = start + 1
    for _ in range(FIELDS_OF_PASS):
        width = 1 if reply[end + 1] == BIN_8 else 2
        end += 2 + width + int.from_bytes(reply[end + 2:end + 2 + width], "big")
    return reply[start:end]


action, argument = sys.argv[1:]
if action == "get":
    _, answer = ask("master", GET_FILE_PASS, bytes([0x82, 1, PURPOSE_OUTPUT, 3, int(argument)]))
    print(leading_pass(answer).hex())
else:
    print("admitted" if ask("execd", CONNECT, bytes.fromhex(argument))[0] == DONE else "refused")
