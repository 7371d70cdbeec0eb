# awk -v kind=KIND -v seed=NUMBER [-v jobs=COUNT] -f workload.awk
# Prints a trace for 64 processors at a load of 0.8, the same with every awk. The kinds:
#   habits    each user's jobs take about as long as each other, and ask for far more
#   drifting  the same, but now and then a user turns to other work
#   random    run times have nothing to do with users, so there is nothing to learn
#   wide      habits, with jobs up to the size of the machine
#   farm      bursts of serial jobs that name no run time

# Park and Miller's generator: its products are exact in a double.
function chance() {
    state = state * 16807 % 2147483647
    return state / 2147483647
}

function log_uniform(low, high) { return low * exp(chance() * log(high / low)) }

function any_run_time() { return log_uniform(20, 20000) }

function limit_for(seconds,    limit) {
    for (limit = 900; limit < seconds; limit *= 4)
        continue
    return limit
}

function make_job(i,    starts_burst) {
    starts_burst = i == 1 || chance() < (kind == "farm" ? 0.05 : 0.5)
    user[i] = starts_burst ? int(log_uniform(1, USERS + 1)) : user[i - 1]
    gap[i] = starts_burst ? -log(chance()) : 0.001
    if (!(user[i] in habit) || kind == "random" || (kind == "drifting" && chance() < 0.1))
        habit[user[i]] = any_run_time()
    run[i] = int(habit[user[i]] * log_uniform(0.5, 2))
    slots[i] = kind == "farm" ? 1 : 2 ^ int(chance() * (kind == "wide" ? 7 : 5))
    asked[i] = kind == "farm" ? -1 : limit_for(run[i] * log_uniform(1, 10))
}

BEGIN {
    if (kind !~ /^(habits|drifting|random|wide|farm)$/) {
        print "workload.awk: unknown kind \"" kind "\"" >"/dev/stderr"
        exit 2
    }
    PROCESSORS = 64
    LOAD = 0.8
    USERS = 30
    jobs = jobs ? jobs : 3000
    state = 1 + seed * 7919
    for (i = 0; i < 10; i++)
        chance()
    for (i = 1; i <= jobs; i++) {
        make_job(i)
        work += run[i] * slots[i]
        gaps += gap[i]
    }
    print "; MaxProcs: " PROCESSORS
    for (i = 1; i <= jobs; i++) {
        now += gap[i] / gaps * work / (PROCESSORS * LOAD)
        printf "%d %d -1 %d %d -1 -1 %d %d -1 1 %d -1 -1 -1 -1 -1 -1\n", i, now, run[i], slots[i],
            slots[i], asked[i], user[i]
    }
}
