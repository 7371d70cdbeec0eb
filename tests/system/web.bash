# Runs `drover web` on the case's cluster.
# shellcheck shell=bash disable=SC2034
load cluster
load probes

eval "cluster_$(declare -f teardown)"

teardown() {
    local status=0
    stop_web || status=1
    cluster_teardown && return "$status"
}

start_web() { # start_web [OPTION...]: leaves its address in $URL, and its process in $WEB
    : >web.out
    drover web --listen 127.0.0.1:0 --interval 0.1 "$@" >web.out 2>web.log 3>&- &
    WEB=$!
    eventually grep -q '^Serving' web.out || fail "$(cat web.log)" || return
    URL=http://127.0.0.1:$(sed -E 's,.*:([0-9]+)/$,\1,' web.out)
}

stop_web() { # it must end well, and under the sanitizers with no leak
    local pid=${WEB:-}
    WEB=
    [ -n "$pid" ] || return 0
    kill "$pid"
    eventually is_dead "$pid" || is_dead "$pid" || kill -9 "$pid"
    wait "$pid" || fail "drover web ended badly:" "$(cat "$WORK/web.log")"
}

http() { curl --silent --show-error --globoff --noproxy '*' --max-time 60 "$@"; }

make_token() { # leaves it in $TOKEN, and in the file "token" as Notepad would save it
    TOKEN=0123456789abcdef-$U
    (umask 077 && printf '\xef\xbb\xbf%s\r\n\r\n' "$TOKEN" >token)
}
