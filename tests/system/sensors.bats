#!/usr/bin/env bats
# The bundled sensors, load sensor scripts, and sensors that go wrong.
# Scripts report under the names of built-in complexes, whose own sensors are switched off.
# shellcheck disable=SC2016
load cluster

PREFIX=$(dirname "$(dirname "$(command -v drover)")")
export DROVER_PLUGIN_PATH=$BATS_FILE_TMPDIR

setup_file() {
    cc -shared -fPIC -I "$PREFIX/include" -o "$DROVER_PLUGIN_PATH/site.so" "$BATS_TEST_DIRNAME/site_sensor.c"
}

configure() { # configure NAME VALUE...
    while (($#)); do
        qconf -mattr global "$1" "$2" global >/dev/null 2>&1
        shift 2
    done
}
host() { cat "$DROVER_ROOT/default/common/act_qmaster"; }
value() { qhost -F | sed -n "s/\.000000$//; s/^ *[hg]l:$1=//p" | sort -u; }
shows() { eventually prints "$2" value "$1"; } # shows NAME VALUE
logged() { eventually grep -qF -- "$1" "$DROVER_ROOT/log/drover-execd.log"; }
times_logged() { grep -cF -- "$1" "$DROVER_ROOT/log/drover-execd.log"; }
has_lines() { (($(wc -l <"$1") >= $2)); }
sensor_pid() { pgrep -P "$(daemon_pid execd)" -f "^drover-sensor $1 "; }
rests() { ! sensor_pid "$1"; }
all_dead() {
    local pid
    while read -r pid; do is_dead "$pid" || return; done <"$1"
}
restart_execd() { crash execd && drover start; }

sensor() { # sensor FILE COMMAND...: a script that runs the commands between "begin" and "end"
    script "$1" "cd $WORK; me=$(host); echo \$\$ >>$1.pids" \
        'while read -r word && [ "$word" != quit ]; do' 'echo begin' "${@:2}" 'echo end' 'done' \
        "echo \"\$word\" >$1.last"
}
use_scripts() {
    local paths=("${@/#/$WORK/}")
    configure load_report_time 0.2 sensors 'load script' load_sensor "${paths[*]}"
}
use_site_sensor() { # use_site_sensor MODE [TIMEOUT]
    configure load_report_time 0.2 sensor_params "mode=$1,trace=$WORK/trace,sensor_timeout=${2:-600}" \
        sensors 'arch site'
}

@test "every built-in value is there as soon as the cluster is" {
    drover run -- qhost -F >values
    for name in num_proc load_{avg,short,medium,long} np_load_avg cpu {mem,swap,virtual}_{total,free,used} \
        m_mem_free r15s r1m r15m ut pg io ls it tmp tmp_total swp mem ndisks arch register_width \
        os_vendor cpu_speed m_{socket,core,thread,numa_nodes,topology}; do
        has "$(cat values)" "hl:$name="
    done
    same "$(grep -c warning "$DROVER_ROOT"/log/drover-execd.log)" 0
}

@test "values agree with the system's own tools, and satisfy requests" {
    # shellcheck source=/dev/null
    vendor=$(. /etc/os-release && echo "$ID")
    same "$(value os_vendor)" "$vendor"
    same "$(value register_width)" "$(getconf LONG_BIT)"
    same "$(value num_proc)" "$(getconf _NPROCESSORS_ONLN)"
    matches "$(value ut)" '^(0\.[0-9]+|1\.0+)$'
    values=$(qhost -F)
    same "$(sed -n 's/.*l:mem=//p' <<<"$values")" "$(sed -n 's/.*l:mem_free=//p' <<<"$values")"
    run_job -l "arch=$(value arch),os_vendor=${vendor^^},cpu_speed=0.01,tmp=1K" ok.sh
}

@test "the x86-64 level is the dynamic linker's" {
    level=$(/lib64/ld-linux-x86-64.so.2 --help | sed -n 's/^ *x86-64-v\(.\) (supported.*/\1/p' | head -n 1)
    [ -n "$level" ] || skip "the dynamic linker names no level"
    same "$(value x86_64_level)" "$level"
}

@test "topology describes sockets, cores, threads and NUMA nodes" {
    HWLOC_SYNTHETIC='pack:2 numa:2 core:1 pu:2' restart_execd
    shows m_topology SCTTCTTSCTTCTT
    same "$(value m_socket) $(value m_core) $(value m_thread) $(value m_numa_nodes)" '2 4 8 4'
}

@test "the speed comes from the cache, unless that is damaged" {
    cache=$(echo "$DROVER_ROOT"/cache/cpuspeed*)
    echo 123.5 >"$cache"
    restart_execd
    shows cpu_speed 123.500000
    echo nan >"$cache"
    restart_execd
    eventually grep -qE '^[0-9.]+$' "$cache"
    shows cpu_speed "$(printf %f "$(cat "$cache")")"
}

@test "sensors with nothing new to say rest, and keep their values" {
    use_site_sensor fixed
    shows os_version "fixed-on-$(host)"
    sensor clock.sh 'echo >>ticks'
    configure sensors 'arch site script'
    for name in arch site script; do eventually rests "$name"; done
    configure load_sensor "$WORK/clock.sh"
    eventually has_lines ticks 3
    samples=$(wc -l <trace)
    eventually has_lines ticks $(($(wc -l <ticks) + 3))
    same "$(wc -l <trace)" "$samples"
    shows os_version "fixed-on-$(host)"
}

@test "a script stays running, and reports for its host and for the cluster" {
    echo 42 >level
    sensor a.sh 'echo "$me:m_core:$(cat level)"' 'echo "GLOBAL:m_socket:7"' \
        'echo "$(echo "$me" | tr a-z A-Z).example.org:os_version:a:b"' 'echo elsewhere:m_thread:9'
    use_scripts a.sh
    shows m_core 42
    has "$(qhost -F)" gl:m_socket=7
    same "$(value os_version)" a:b
    same "$(value m_thread)" ''
    logged '"elsewhere" is skipped'
    job=$(submit -l m_core=43 ok.sh)
    in_state "$job" qw
    echo 43 >level
    finished "$job"
    same "$(wc -l <a.sh.pids)" 1
}

@test "a script finds Grid Engine's variables and utilities" {
    sensor a.sh 'arch=$("$SGE_ROOT/util/arch")' 'name=$("$SGE_ROOT/utilbin/$arch/gethostname" -name)' \
        'echo "$name:os_version:$arch,$SGE_CELL,$(command -v qstat)"'
    arch=$(value arch)
    use_scripts a.sh
    shows os_version "$arch,default,$PREFIX/bin/qstat"
}

@test "scripts that never flush, print CRLF, lack #!, answer once or answer late all count" {
    printf '%s\n' '#!/usr/bin/perl' 'while (<STDIN>) { print "begin\nglobal:m_core:1\nend\n" }' >buffered.pl
    printf '%s\n' 'while read -r x; do printf "Begin\r\n\r\nglobal:m_socket: 2\r\nEND\r\n"; done' >crlf.sh
    chmod +x buffered.pl crlf.sh
    script once.sh 'printf "%s\n" begin global:m_thread:3 end'
    sensor late.sh 'until [ -e go ]; do sleep 0.1; done' 'echo "$me:cpu_mhz:4"'
    configure load_report_time 1:00:00 sensors script load_sensor "$(echo "$WORK"/{buffered.pl,crlf.sh,once.sh,late.sh})"
    shows m_core 1
    shows m_socket 2
    shows m_thread 3
    touch go
    shows cpu_mhz 4
    same "$(value m_thread)" 3
}

@test "changes to the list, and to a script's file, take effect at once" {
    sensor a.sh 'echo "$me:m_core:1"'
    sensor b.sh 'echo "$me:m_socket:2"'
    use_scripts a.sh b.sh
    shows m_socket 2
    use_scripts a.sh
    shows m_socket ''
    eventually file_is b.sh.last quit
    same "$(wc -l <a.sh.pids)" 1
    sensor new.sh 'echo "$me:m_core:5"'
    mv new.sh a.sh
    shows m_core 5
    configure load_sensor NONE
    shows m_core ''
    eventually file_is new.sh.last quit
}

@test "bad scripts are logged, lose their values and start again, while a good one goes on" {
    sensor good.sh 'echo "$me:cpu_mhz:$(cat level)"'
    sensor hangs.sh '[ ! -e broken ] || sleep 600' 'echo "$me:m_core:1"'
    sensor dies.sh '[ ! -e broken ] || { echo no licence >&2; exit 3; }' 'echo "$me:m_socket:1"'
    sensor babbles.sh '[ ! -e broken ] || yes' 'echo "$me:m_thread:1"'
    sensor floods.sh '[ ! -e broken ] || yes >&2' 'echo "$me:m_numa_nodes:1"'
    echo 1 >level
    use_scripts hangs.sh dies.sh babbles.sh floods.sh good.sh
    for name in m_core m_socket m_thread m_numa_nodes; do shows "$name" 1; done
    touch broken
    for name in m_socket m_thread m_numa_nodes; do shows "$name" ''; done
    echo 2 >level
    shows cpu_mhz 2
    configure sensor_params sensor_timeout=2
    shows m_core ''
    rm broken
    logged 'hangs.sh: it printed no "end" within 2 s'
    logged 'dies.sh: it exited with status 3; its last error: no licence'
    logged 'babbles.sh: it printed over 100 lines that make no sense'
    logged 'floods.sh: it printed over 1 MiB'
    for name in m_core m_socket m_thread m_numa_nodes; do shows "$name" 1; done
    same "$(wc -l <good.sh.pids)" 1
    same "$(times_logged 'dies.sh: it exited')" 1
}

@test "a script or a setting that cannot be used is logged with the cause" {
    printf '#!/bin/sh\r\nexit 0\r\n' >dos.sh
    chmod +x dos.sh
    touch plain.sh
    configure load_sensor "$WORK/dos.sh,$WORK/plain.sh,$WORK/absent.sh"
    logged 'remove the carriage returns'
    logged 'cannot run it: Permission denied'
    logged 'cannot run it: No such file'
    rejected '"near.sh" is not an absolute path' qconf -mattr global load_sensor "$WORK/dos.sh,near.sh" global
    rejected 'sensor_timeout=soon is not a time' qconf -mattr global sensor_params sensor_timeout=soon global
}

stubborn_script() { # it ignores "quit" and SIGTERM, and has children in other sessions
    rm -f pids
    script a.sh "cd $WORK; trap '' TERM HUP" 'sleep 600 & echo $! >>pids' \
        '(setsid sh -c "sleep 600 & echo \$! >>pids; wait" & echo $! >>pids)' 'echo $$ >>pids' 'exec sleep 600'
    use_scripts a.sh
    eventually has_lines pids 4
    cp pids doomed
}

@test "no process of a script outlives its sensor" {
    stubborn_script
    kill -9 "$(sensor_pid script)"
    eventually all_dead doomed
    logged 'sensor script: its process died'
    eventually has_lines pids 8
}

@test "no process of a script, and no hung sensor, outlives the execd" {
    stubborn_script
    configure sensor_params "mode=hang,trace=$WORK/trace" sensors 'script site'
    eventually has_lines trace 1
    crash execd
    eventually all_dead doomed
    eventually all_dead trace
    drover start
    eventually has_lines pids 8
    drover stop
    eventually all_dead pids
}

@test "a hung sensor holds back neither the first report nor the others' values" {
    use_site_sensor hang
    echo 1 >level
    sensor a.sh 'echo "$me:m_core:$(cat level)"'
    configure sensors 'site load arch script' load_sensor "$WORK/a.sh"
    restart_execd
    run_job -l 'arch=lx-*' ok.sh
    echo 2 >level
    shows m_core 2
}

@test "a sensor that hangs, dies, fails or floods is logged, loses its values and starts again" {
    while read -r mode cause; do
        use_site_sensor well 1
        shows os_version "well-on-$(host)"
        use_site_sensor "$mode" 1
        shows os_version ''
        logged "sensor site: $cause"
        matches "$(value arch)" ^lx-
    done <<'CASES'
hang it gave no answer in time
die its process died
fail the probe is unplugged
flood it reported over 32768 values
CASES
    same "$(times_logged 'sensor site: chatter')" 30
}

@test "a sensor that keeps dying is started again ever more slowly, and logged once" {
    use_site_sensor die
    sensor clock.sh 'echo >>ticks'
    configure sensors 'site script' load_sensor "$WORK/clock.sh"
    eventually has_lines ticks 1
    : >trace
    start=$SECONDS
    eventually has_lines trace 1
    eventually has_lines ticks $(($(wc -l <ticks) + 4))
    (($(wc -l <trace) <= SECONDS - start + 1))
    same "$(times_logged 'sensor site: its process died')" 1
}
