#!/usr/bin/env bats
# Text that users supply stays text, wherever it is shown or stored.
# shellcheck disable=SC2016
load cluster
load probes

ESCAPE=$'\e'
MARKUP=$'<b a="1">&amp;]]>\\\''
AWKWARD="$MARKUP${ESCAPE}[2J:"$'\xff\xc2\x9b\nforged line'

is_plain() { # COMMAND prints something, with no terminal control and no line made by a user
    "$@" >shown 2>&1 || fail "failed: $*" "$(cat shown)" || return
    [ -s shown ] || fail "nothing from: $*" || return
    ! LC_ALL=C grep -aE "$ESCAPE|"$'\xc2\x9b|^forged' shown || fail "not plain: $*"
}

submit_awkward() { # a job that cannot open its output, so that the path is also in a reason
    JOB=$(submit -N $'n<&">\xff' -ac "note=$AWKWARD" -v "VALUE=$AWKWARD" \
        -o "missing/${AWKWARD//:/}" "$@" ok.sh "$AWKWARD")
    eventually in_state "$JOB" Eqw
}

@test "arguments, variables and paths reach the job byte for byte" {
    mkdir "$AWKWARD"
    script show.sh 'printf "%s|" "$1" "$VALUE" "${PWD##*/}"'
    VALUE=$AWKWARD sync_job -wd "$AWKWARD" -o "$WORK/out" -v VALUE show.sh "$AWKWARD"
    file_is out "$AWKWARD|$AWKWARD|$AWKWARD|"
}

@test "listings send no user's control characters to a terminal" {
    submit_awkward
    is_plain qstat -j "$JOB"
    has "$(cat shown)" "$MARKUP"
    is_plain qstat -r --wide
    is_plain drover events
    is_plain qacct -j "$JOB"
    is_plain qsub -verify ok.sh "$AWKWARD"
}

@test "refusals send no user's control characters to a terminal" {
    for option in -N -q -l -t -A -M -hold_jid_ad; do
        run ! qsub "$option" "x$AWKWARD" ok.sh
        is_plain echo "$output"
    done
    run ! qdel "$AWKWARD"
    is_plain echo "$output"
    run ! qstat -j "$AWKWARD"
    is_plain echo "$output"
}

@test "XML stays well formed, and markup comes back as text" {
    submit_awkward
    has "$(qstat -j "$JOB" -xml | xpath 'string(//JB_job_args)')" "$MARKUP"
    same "$(qstat -j "$JOB" -xml | xpath 'count(//b)')" 0
    has "$(qstat -r -f -xml | xpath 'string(//JB_name)')" 'n<&">'
    running "$(submit -N 'r<&">' gate.sh)"
    has "$(qhost -j -xml | xpath 'string(//job)')" 'r<&">'
}

@test "JSON stays valid UTF-8, and keeps all that is valid in a text" {
    submit_awkward
    expected=${AWKWARD/$'\xff'/$'\xef\xbf\xbd'}
    for path in '.arguments[0]' .context.note .environment.VALUE; do
        json_is "$expected" ".[0] | $path" qstat -j "$JOB" --json
    done
    { qstat --json && qstat -j "$JOB" --json && qacct -j --json && drover events --json; } >all
    iconv -f UTF-8 -t UTF-8 all | jq -e . >/dev/null
    iconv -f UTF-8 -t UTF-8 all >/dev/null
}

@test "the accounting file keeps one line of 45 fields for each record" {
    accounting=$SGE_ROOT/$SGE_CELL/common/accounting
    sync_job -l h_rt=1:00:00 -soft -l $'arch=a:b\nforged' -b y true "$ESCAPE"
    submit_awkward
    eventually prints '45 45' eval "awk -F : '!/^#/ { print NF }' $accounting | xargs"
    is_plain cat "$accounting"
}

@test "mail gets no line, and the mailer no option, from a user" {
    script mailer "{ printf '%s\n' \"\$@\"; cat; } >$WORK/letter.part" "mv $WORK/letter.part $WORK/letter"
    qconf -mattr global mailer "$WORK/mailer" global
    submit_awkward -m a -M ann@example.org
    eventually test -e letter
    is_plain cat letter
    has "$(cat letter)" "$MARKUP"
    rejected -oQ qsub -m e -M -oQ/tmp ok.sh
    rejected 'not a mail address' qsub -m e -M '|command' ok.sh
}
