"""Stand-ins for an X server and its programs. They speak only the greeting, and then echo.

x11_peers.py server unix|tcp   prints its display, and then each greeting's cookie
x11_peers.py CASE              a program that finds its display as real ones do
"""
import os
import socket
import struct
import subprocess
import sys
import threading

SCHEME = b"MIT-MAGIC-COOKIE-1"
FIRST_PORT = 6000
PATIENCE = 30
STALL = b"stall"
MEGABYTE = 1 << 20


def padded(data):
    return data + bytes(-len(data) % 4)


def read(peer, size):
    data = b""
    while len(data) < size and (more := peer.recv(size - len(data))):
        data += more
    return data


def serve_one(peer):
    header = read(peer, 12)
    if not header:
        return
    scheme_size, cookie_size = struct.unpack(">HH" if header[:1] == b"B" else "<HH", header[6:10])
    read(peer, scheme_size + -scheme_size % 4)
    print("cookie", read(peer, cookie_size).hex() or "none", flush=True)
    peer.sendall(b"!")
    while data := peer.recv(MEGABYTE):
        if data.startswith(STALL):
            threading.Event().wait()
        peer.sendall(data)
    peer.close()


def serve(kind):
    listener = socket.socket(socket.AF_UNIX if kind == "unix" else socket.AF_INET)
    if kind == "unix":
        number = 20000 + os.getpid() % 30000
        listener.bind(f"\0/tmp/.X11-unix/X{number}")
    else:
        listener.bind(("127.0.0.1", 0))
        number = listener.getsockname()[1] - FIRST_PORT
    listener.listen()
    listener.settimeout(4 * PATIENCE)
    print(f"{'' if kind == 'unix' else 'localhost'}:{number}", flush=True)
    while True:
        threading.Thread(target=serve_one, args=listener.accept()[:1], daemon=True).start()


def own_cookie():
    return bytes.fromhex(subprocess.check_output(["xauth", "list"], text=True).split()[2])


def connect():
    host, number = os.environ["DISPLAY"].split(":")
    return socket.create_connection((host, FIRST_PORT + int(number.split(".")[0])), PATIENCE)


def greet(cookie, order="<"):
    """A connection that the server has answered, or None."""
    peer = connect()
    header = struct.pack(order + "cxHHHHxx", b"B" if order == ">" else b"l", 11, 0, len(SCHEME), 16)
    peer.sendall(header + padded(SCHEME) + cookie)
    return peer if peer.recv(1) == b"!" else None


def echoes(peer, size):
    data = b"." + os.urandom(size)
    threading.Thread(target=peer.sendall, args=[data], daemon=True).start()
    return read(peer, len(data)) == data


def case_echo():
    peers = [greet(own_cookie(), order) for order in "<>"]
    print(all(echoes(peer, 3 * MEGABYTE) for peer in peers))


def case_wrong_cookie():
    print(greet(bytes(16)))


def case_crowd():
    """Connections that show no cookie must not keep out those that do."""
    cookie = own_cookie()
    early = greet(cookie)
    idle = [connect() for _ in range(200)]
    print(len(idle), echoes(greet(cookie), 100), echoes(early, 100))


def case_stall():
    """A server that stops reading one connection makes that one wait, and no other."""
    stalled = greet(own_cookie())
    stalled.sendall(STALL)
    stalled.settimeout(0.5)
    try:
        for _ in range(64):
            stalled.sendall(bytes(MEGABYTE))
    except TimeoutError:
        print("held back")
    print(echoes(greet(own_cookie()), MEGABYTE))


if sys.argv[1] == "server":
    serve(sys.argv[2])
else:
    globals()["case_" + sys.argv[1]]()
