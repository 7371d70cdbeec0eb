# A terminal to type at, and checks of qrsh that hold on any host. Load it after `cluster` and
# `probes`.
# shellcheck shell=bash disable=SC2016,SC2034

CTRL_C=$'\003' CTRL_D=$'\004' CTRL_Z=$'\032' ESCAPE=$'\033'

# Runs a command line on a new terminal of 24 rows and 80 columns. All that it shows is in the file
# `screen`, and `background_exits` waits for its end.
open_terminal() { # open_terminal COMMAND-LINE
    rm -f "$WORK/keys" "$WORK/terminal"
    mkfifo "$WORK/keys"
    exec {KEYBOARD}<>"$WORK/keys"
    SHELL=/bin/sh TERM=vt100 env --default-signal \
        script -qefc "stty rows 24 cols 80; tty >$WORK/terminal; $1" /dev/null \
        <"$WORK/keys" >"$WORK/screen" 2>&1 3>&- {KEYBOARD}>&- &
    BACKGROUND=$!
    eventually test -s "$WORK/terminal"
}

press() { printf %s "$@" >&"$KEYBOARD"; }
enter() { press "$1" $'\r'; }
is_shown() { has "$(tr -d '\r' <"$WORK/screen")" "$1"; }
shows() { eventually is_shown "$1"; }
on_own_terminal() { stty -F "$(cat "$WORK/terminal")" "$@"; }
is_raw() { has "$(on_own_terminal -a)" -icanon; }

# The file is in the job's own directory, so the job's host need share none with this one.
edits_with_vi() { # edits_with_vi [QRSH-OPTION...]
    local job='cd "$TMPDIR"; printf "alpha\nbeta\n" >notes; vi notes; echo "saved: $(paste -sd, notes)"'
    local options
    printf -v options '%q ' "$@" -pty y
    REMOTE_JOB=$job open_terminal "qrsh $options \"\$REMOTE_JOB\"" || return
    shows beta || return
    press dd 'A gamma' "$ESCAPE" o delta "$ESCAPE"
    enter :wq
    background_exits 0 || return
    is_shown 'saved: beta gamma,delta'
}

pipes_100_mb() { # pipes_100_mb [QRSH-OPTION...]
    head -c 100000000 /dev/urandom >"$WORK/sent" || return
    same "$(stat -c %s "$WORK/sent")" 100000000 || return
    (
        set -o pipefail
        # The usual limit on qrsh is too short for this, with sanitizers on a loaded machine.
        dd if="$WORK/sent" bs=1M status=none | timeout -k 2 300 qrsh "$@" cat | cmp - "$WORK/sent"
    ) || return
    rm "$WORK/sent"
}
