#!/usr/bin/env python3
"""stranger.py ADDRESS:PORT KEY

Calls the test's master in ways that it must refuse, and prints what came of each. KEY is node2's.
"""
import resource
import socket
import struct
import subprocess
import sys

ADDRESS, KEY = sys.argv[1:]
HOST, PORT = ADDRESS.split(":")
PATIENCE = 60
IDLE_CONNECTIONS = 1100
FAILED, LIST_HOSTS, HELLO, JOIN = 2, 22, 50, 166
PHRASES = ["over the limit", "may not", "does not speak for"]


def frame(kind, body, size=None):
    return struct.pack(">IHH", len(body) if size is None else size, 1, kind) + body


def record(*texts):
    fields = (bytes([number, 0xC4, len(text)]) + text for number, text in enumerate(texts, 1))
    return bytes([0x80 + len(texts)]) + b"".join(fields)


def over_tls(data, identity="host node2", key=KEY):
    options = ["-psk_identity", identity, "-psk", key] if key else []
    command = ["timeout", str(PATIENCE), "openssl", "s_client", "-quiet", "-tls1_3", "-connect", ADDRESS,
               "-ciphersuites", "TLS_AES_128_GCM_SHA256", *options]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL) as client:
        try:
            client.stdin.write(data)
            client.stdin.close()
        except BrokenPipeError:
            pass
        header = client.stdout.read(8)
        if not header:
            return "closed" if client.wait() != 124 else "left open"
        size, _, kind = struct.unpack(">IHH", header)
        text = client.stdout.read(size).decode(errors="replace")
        client.terminate()
    if kind != FAILED:
        return "answered"
    return next((phrase for phrase in PHRASES if phrase in text), "refused")


def in_the_clear(data):
    with socket.create_connection((HOST, int(PORT)), PATIENCE) as plain:
        plain.sendall(data)
        try:
            while plain.recv(4096):
                pass
        except ConnectionResetError:
            pass
    return "closed"


request = frame(LIST_HOSTS, record())
print("no TLS:", in_the_clear(request))
print("no key:", over_tls(request, key=None))
print("wrong key:", over_tls(request, key="ab" * 32))
print("another's name:", over_tls(request, identity="host node1"))
print("oversized:", over_tls(frame(HELLO, b"", size=1 << 30)))
print("malformed:", over_tls(frame(HELLO, b"\xdd\xff\xff\xff\xff")))
print("request before vouching:", over_tls(request))
print("joining without a token:", over_tls(frame(JOIN, record(b"k" * 32))))
print("hello as another host:", over_tls(frame(HELLO, record(b"node1", b"boot"))))
resource.setrlimit(resource.RLIMIT_NOFILE, (2 * IDLE_CONNECTIONS,) * 2)
idle = [socket.create_connection((HOST, int(PORT)), PATIENCE) for _ in range(IDLE_CONNECTIONS)]
print(f"after {len(idle)} idle connections:", over_tls(frame(HELLO, record(b"node2", b"boot"))))
