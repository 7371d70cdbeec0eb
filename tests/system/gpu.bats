#!/usr/bin/env bats
# The gpu sensor, with no GPU: hwloc reads two-gpus.xml, and the driver's files are made here. The
# "cards" are links to /dev/zero and /dev/full.
# shellcheck disable=SC2016
load cluster
load probes
load binding

OPENS='for n in 0 1; do if head -c 1 dev/nvidia$n >/dev/null 2>&1; then echo "nvidia$n"; fi; done'

add_card() { # add_card ADDRESS MINOR UUID
    mkdir -p "driver/$1"
    printf 'Model: \t\t Test\nGPU UUID: \t %s\nDevice Minor: \t %s\n' "$3" "$2" >"driver/$1/information"
}

install_cards() { # install_cards FIRST-UUID SECOND-UUID
    needs_processors_0_and_1
    mkdir dev
    ln -s /dev/zero dev/nvidia0
    ln -s /dev/full dev/nvidia1
    # The order of the device files is not that of the addresses.
    add_card 0000:01:00.0 1 "$1"
    add_card 0000:81:00.0 0 "$2"
    qconf -rattr global sensor_params "gpu_driver_directory=$WORK/driver,gpu_device_directory=$WORK/dev" global
    export HWLOC_XMLFILE=$BATS_TEST_DIRNAME/two-gpus.xml
    restart_execd
    shows m_topology SCSC
}

@test "-l gpu=1 needs no set-up, and gives a card with the cores near it" {
    install_cards GPU-aaaa GPU-bbbb
    shows gpu 2
    start_job -pe smp 2 -l gpu=1
    first=$JOB
    same "$(variable "$JOB" SGE_HGR_gpu) $(variable "$JOB" CUDA_VISIBLE_DEVICES) $(cat "cpus.$JOB")" '0 GPU-aaaa 0'
    crash master
    drover start
    start_job -l gpu=1
    same "$(variable "$JOB" SGE_HGR_gpu) $(variable "$JOB" CUDA_VISIBLE_DEVICES) $(cat "cpus.$JOB")" '1 GPU-bbbb 1'
    waiter=$(submit -l gpu=2 note.sh)
    waits_because "$waiter" '0 of 2 left'
    release "$first" "$JOB"
    running "$waiter"
    same "$(variable "$waiter" CUDA_VISIBLE_DEVICES) $(cat "cpus.$waiter")" 'GPU-aaaa,GPU-bbbb 0-1'
    CUDA_VISIBLE_DEVICES=0 job_prints '[]' 'echo "[${CUDA_VISIBLE_DEVICES-unset}]"' -V
}

@test "a job can open only its own cards, and numbers them as CUDA then does" {
    needs_ability 'device rules'
    install_cards 'GPU-????' 'GPU-????'
    shows gpu 2
    job_prints '' "$OPENS"
    job_prints $'nvidia1\n0 0' "$OPENS"'; echo "$SGE_HGR_gpu $CUDA_VISIBLE_DEVICES"' -l gpu=1
    start_job -l gpu=1
    job_prints $'nvidia0\n1 0' "$OPENS"'; echo "$SGE_HGR_gpu $CUDA_VISIBLE_DEVICES"' -l gpu=1
}

@test "a host that starts takes no job before a slow driver has named its cards" {
    install_cards GPU-aaaa GPU-bbbb
    drover stop execd
    slow=driver/0000:01:00.0/information
    mv "$slow" answer
    mkfifo "$slow"
    script see.sh 'echo "[${CUDA_VISIBLE_DEVICES-unset}]"'
    job=$(submit -o out see.sh)
    in_background timeout 60 sh -c 'exec >"$0"; sleep 1; cat answer' "$slow"
    drover start execd
    accounted "$job"
    file_is out '[]'
}

@test "where devices cannot be denied, a card keeps its number" {
    qconf -rattr global executor fork global
    install_cards 'GPU-????' 'GPU-????'
    start_job -l gpu=1
    job_prints '1 PCI_BUS_ID' 'echo "$CUDA_VISIBLE_DEVICES $CUDA_DEVICE_ORDER"' -l gpu=1
}

@test "a site's own ids, or its own use for the name, come before the sensor's" {
    install_cards GPU-aaaa GPU-bbbb
    shows gpu 2
    qconf -rattr exechost complex_values 'gpu=1(left)' "$(this_host)"
    job_prints 'left unset' 'echo "$SGE_HGR_gpu ${CUDA_VISIBLE_DEVICES-unset}"' -l gpu=1
    qconf -rattr exechost complex_values NONE "$(this_host)"
    add_complex gpu BOOL == YES NO 0
    job_prints $'nvidia0\nnvidia1\nunset' "$OPENS"'; echo "${CUDA_VISIBLE_DEVICES-unset}"'
    lacks "$(cat "$DROVER_ROOT/log/droverd.log")" ignored
}

@test "on a host without cards a request waits, and says why" {
    qconf -rattr global sensor_params "gpu_driver_directory=$WORK/none" global
    restart_execd
    job_prints unset 'echo "${CUDA_VISIBLE_DEVICES-unset}"'
    waits_because "$(submit -l gpu=1 ok.sh)" 'no gpu'
    rejected 'no gpu' qsub -w e -l gpu=1 ok.sh
}
