#!/usr/bin/env bats
# X11 forwarding.
# shellcheck disable=SC2016,SC2154
load cluster
load probes

eval "cluster_$(declare -f teardown)"

REAL_COOKIE=00112233445566778899aabbccddeeff

teardown() {
    [ -z "${BACKGROUND:-}" ] || kill "$BACKGROUND" || true
    cluster_teardown
}

start_server() { # start_server unix|tcp
    cp "$BATS_TEST_DIRNAME/x11_peers.py" .
    in_background python3 x11_peers.py server "$1"
    eventually grep -q : background.out
    DISPLAY=$(cat background.out)
    export DISPLAY XAUTHORITY=$WORK/authority
    touch authority
}
give_cookie() { xauth add "$DISPLAY" . "$REAL_COOKIE"; }
cookies_seen() { sed -n 's/^cookie //p' background.out | xargs; }
program() { qrsh -X -cwd -nostdin python3 x11_peers.py "$1"; }

@test "the job's programs reach the server with the real cookie, which the job never sees" {
    start_server unix
    give_cookie
    prints True program echo
    prints "$REAL_COOKIE $REAL_COOKIE" cookies_seen
    DISPLAY=$DISPLAY.2 run -0 qsub -I -X -V -nostdin -b y 'echo $DISPLAY; stat -c %a $XAUTHORITY; xauth list'
    matches "$output" $'^127\\.0\\.0\\.1:[0-9]+\\.2\n600\n.*MIT-MAGIC-COOKIE-1 +[0-9a-f]{32}$'
    lacks "$output" "$REAL_COOKIE"
}

@test "a display on TCP, as ssh makes one, works with a cookie and without" {
    start_server tcp
    prints True program echo
    give_cookie
    prints True env -u DISPLAY timeout 40 qrsh -display "$DISPLAY" -cwd -nostdin python3 x11_peers.py echo
    prints "none none $REAL_COOKIE $REAL_COOKIE" cookies_seen
}

@test "a program without the job's cookie never reaches the server, nor keeps others from it" {
    start_server unix
    give_cookie
    prints None program wrong_cookie
    prints '' cookies_seen
    prints '200 True True' program crowd
}

@test "a connection that the server does not read holds up neither the others nor the output" {
    start_server unix
    prints $'held back\nTrue' program stall
}

@test "another user's job can read its cookie, and without -X there is no display" {
    needs_root
    start_server unix
    run -0 as nobody qrsh -X -cwd -nostdin 'stat -c %U $XAUTHORITY'
    same "$output" nobody
    prints none qrsh -nostdin 'echo ${DISPLAY:-none}'
}

@test "a display that cannot be used is refused before there is a job" {
    DISPLAY='' rejected 'DISPLAY is not set' qrsh -X true
    for wrong in 0 : :x :1.x :-1 :99999; do
        rejected '[HOST]:NUMBER[.SCREEN]' qlogin -display "$wrong"
    done
    rejected 'display ":59000": no X server answers' qsub -I -display :59000
    prints 1 submit ok.sh
}

@test "a real program talks to a real server" {
    command -v Xvfb && command -v xdpyinfo || skip "needs Xvfb and xdpyinfo"
    export XAUTHORITY=$WORK/authority
    touch authority server-authority
    xauth -f server-authority add :0 . "$REAL_COOKIE"
    in_background Xvfb -displayfd 1 -noreset -auth server-authority -screen 0 321x123x24
    eventually grep -qx '[0-9]\+' background.out
    DISPLAY=:$(grep -x '[0-9]\+' background.out)
    export DISPLAY
    run -1 qrsh -X -nostdin xdpyinfo
    give_cookie
    run -0 qrsh -X -nostdin xdpyinfo
    has "$output" '321x123 pixels'
}
