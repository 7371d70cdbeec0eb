#!/usr/bin/env bats
# drover web's console, in a real browser.
# shellcheck disable=SC2016
load web
load browser

eval "web_$(declare -f teardown)"
teardown() {
    stop_browser
    web_teardown
}

# Names may hold no space or slash, which markup does not need.
MARKUP='<xmp><b>"bold"&amp;'
ATTACK='<img src=x onerror="window.attacked=1">'
ENTER=$'\xee\x80\x87'
PAGE_PATIENCE_MS=25000

# It waits in the browser, and gives the page's text only if that never has all that is wanted.
AWAIT_TEXTS='
    const [patience, hash, ...texts] = arguments;
    const deadline = Date.now() + Number(patience);
    if (hash) location.hash = hash;
    return new Promise(function look(done) {
        const page = document.body.innerText.replace(/\s+/g, " ");
        const isCurrent = document.querySelector("main").dataset.shown === location.hash;
        if (isCurrent && texts.every((text) => page.includes(text))) done("shown");
        else if (Date.now() > deadline) done(`${location.hash} lacks one of ${texts}: ${page}`);
        else setTimeout(look, 20, done);
    });'
page() { prints '"shown"' in_page "$AWAIT_TEXTS" "$PAGE_PATIENCE_MS" "#/$1" "${@:2}"; } # page ROUTE TEXT...
shows() { prints '"shown"' in_page "$AWAIT_TEXTS" "$PAGE_PATIENCE_MS" '' "$@"; }
charted() { in_page 'return Chart.getChart(arguments[0]).data.datasets.map((set) => set.label)' "$1"; }
listed_jobs() { in_page 'return [...document.querySelectorAll("td:first-child")].map((cell) => cell.innerText)'; }

@test "every page shows the cluster, empty and busy, follows it live, and keeps markup as text" {
    local host me
    host=$(qconf -sel) me=$(id -un)
    make_token
    start_web --token-file token
    start_browser
    browse "$URL"
    shows 'Sign in'
    type_into input "wrong$ENTER"
    shows 'That is not the token'
    type_into input "$TOKEN$ENTER"
    shows "Live · $host" '0 of 4' 'Nobody has a job'
    browser_errors >/dev/null

    page jobs 'There are no jobs yet'
    page queues 'all.q 0 of 4'
    page hosts '1 host' "$host 0 of 4"
    page users 'Nobody has a job'
    page shares 'No shares are in force'
    page licenses 'There are no licences'
    page reports 'Nothing to report'

    page '' 'Nothing runs'
    qconf -aattr scheduler policies fairshare global
    drover license add mesh --count 3
    run_job -N broken -l mesh=1,h_rt=600 -b y false
    submit -N "$MARKUP" -A "$ATTACK" -pe smp 4 -l mesh=2 gate.sh
    running 2
    submit -N queued -t 1-10 ok.sh
    shows '100%4 of 4' 'all.q 4 of 4 1 10' "$me 4 1 10"
    eventually prints '["all.q"]' charted waiting-chart

    page jobs "2 $MARKUP $me running all.q@$host 4" '3.1-10 queued' "1 broken $me exit 1" 'Rows 1 to 3 of 3'
    click 'a[href*="sort=name"]'
    shows 'Name ↑'
    prints '["2","1","3.1-10"]' listed_jobs
    type_into input QUEUE
    shows 'Rows 1 to 1 of 1'
    click 'td a'
    shows 'Why is it waiting?' 'Each of tasks 1-10 has been waiting' 'the queue is full'
    page jobs/2 "$MARKUP" "Account $ATTACK" 'It is running in all.q' 'mesh=2'
    page jobs/1 'with status 1' 'Peak memory' 'h_rt=600'
    page 'jobs?offset=1' 'Rows 2 to 3 of 3'
    page "jobs?owner=%3Cb%3Ex" 'No job matches' '<b>x'
    page 'queues?span=1w' 'all.q 4 of 4 1 0 10'
    page users "$me 4 1 0 10"
    page shares 'Fair share' "$me 1 100.0%"
    page licenses '2of 3 seats taken' 'In jobs 2' 'Free 1'

    page hosts "$host 4 of 4"
    qmod -d all.q --reason "$ATTACK"
    shows "$host closed $ATTACK"
    click .tile
    shows "$ATTACK" "$MARKUP" num_proc
    prints '[0,null]' in_page 'return [document.querySelectorAll("main img, main xmp").length, window.attacked]'

    page 'reports?report=failures' 'Failures by host' "$host 1 1 0 0 0 100.0%"
    page 'reports?report=waits' 'Waiting by queue' 'all.q 1'
    page 'reports?report=efficiency' "$me 1" '10 min'
    page 'reports?report=licenses' 'mesh 1'
    page 'reports?since=7d' 'Usage by user' "$me 1"
    prints '["Slot hours","CPU hours"]' charted usage-chart
    click '#download'
    eventually grep -q "^$me,1," Downloads/usage.csv

    # A request for anything from elsewhere would be among these, since the policy forbids it.
    prints '' browser_errors
    page jobs/99 'There is no job 99'
    page '' Overview
    drover stop master
    shows 'Master away' 'This is the cluster as of' 'all.q 4 of 4'
    stop_web
    shows Offline
}
