# Suspension by SIGSTOP leaves every process in state T, under each executor.
# shellcheck disable=SC2016
load cluster

SUSPENSIONS=${DROVER_TEST_SUSPENSIONS:-3}

use_executor() { qconf -rattr global executor "$1" global && drover stop execd && drover start; }
states() { ps -o state= --sid "$(cat pid)" | sed '/Z/d' | sort -u | xargs; }
goes_on() { matches "$(states)" '^[^T]+$'; }

# A shell is amid a vfork for part of its time. With so long a PATH, posix_spawnp nearly always is.
suspend_busy_job() {
    cat >spawns.py <<'PYTHON'
import os
os.environ["PATH"] = "/x:" * 5000 + "/bin"
open("started." + os.environ["JOB_ID"], "w").close()
while os.path.exists("gate.sh"):
    os.waitpid(os.posix_spawnp("true", ["true"], {}), 0)
PYTHON
    script busy.sh 'echo $$ >pid' 'python3 -S spawns.py &' 'while [ -e gate.sh ]; do /bin/true; done'
    job=$(submit busy.sh)
    running "$job"
    for ((i = 0; i < SUSPENSIONS; i++)); do
        qmod -sj "$job"
        eventually prints T states
        qmod -usj "$job"
        eventually goes_on
    done
}

@test "processes amid a vfork are stopped too, under the default executor" {
    suspend_busy_job
}

@test "the same holds under fork" {
    use_executor fork
    suspend_busy_job
}
