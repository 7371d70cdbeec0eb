# What the cases of LSF's commands share. Load it after `cluster`.
# shellcheck shell=bash

# A machine that has LSF must not lend its units to the cases.
export LSF_ENVDIR=/nonexistent

bsubmit() { # bsubmit WORD...: prints the job's id
    local said
    said=$(bsub "$@") && matches "$said" '^Job <([0-9]+)> is submitted to (default )?queue <[^>]+>\.$' &&
        echo "${BASH_REMATCH[1]}"
}
bfield() { bjobs -noheader -o "$2" "$1" | xargs -d '\n'; } # bfield JOB FIELDS: the lines, joined
bstate() { same "$(bfield "$1" stat)" "$2"; }              # bstate JOB STATES
bwait() { timeout 60 bsub -K "$@" >"$WORK/bsub.out" 2>"$WORK/bsub.err"; }
request_is() { # request_is EXPECTED WORD...: the request that bsub makes of these, as qsub's options
    local job
    job=$(bsubmit -H "${@:2}") && bkill "$job" >/dev/null && same "$(acct_field "$job" category)" "$1"
}
lsf_fails() { # lsf_fails TEXT COMMAND...: exits as LSF's commands do, with TEXT on standard error
    local code=0
    COMPLAINT=$("${@:2}" 2>&1 >/dev/null) || code=$?
    same "$code" 255 && has "$COMPLAINT" "$1"
}
not_submitted() { lsf_fails "$1" bsub "${@:2}" && matches "$COMPLAINT" '\. Job not submitted\.$'; }
set_lsf() { qconf -mattr global "$1" "$2" global >/dev/null; } # set_lsf SETTING VALUE
