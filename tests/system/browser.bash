# Drives headless Chromium through ChromeDriver, whose protocol is JSON over HTTP.
# shellcheck shell=bash

start_browser() { # what it downloads lands in $WORK/Downloads
    local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
        --disable-component-update --disable-sync --disable-dev-shm-usage --lang=en-US
        '--window-size=1280,900' '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1')
    ((EUID != 0)) || flags+=(--no-sandbox)
    HOME=$WORK TMPDIR=$WORK setsid chromedriver --port=0 >driver.log 2>&1 3>&- &
    DRIVER_PID=$!
    eventually grep -q 'successfully on port' driver.log || return
    DRIVER=http://127.0.0.1:$(sed -nE 's/.*successfully on port ([0-9]+).*/\1/p' driver.log)/session
    local session
    session=$(drive '' "$(jq -n --args '$ARGS.positional | { capabilities: { alwaysMatch: {
        timeouts: { script: 40000 },
        "goog:loggingPrefs": { browser: "ALL" },
        "goog:chromeOptions": { binary: .[0], args: .[1:] }
    } } }' -- "$(command -v chromium)" "${flags[@]}")") || return
    DRIVER+=/$(jq -r .value.sessionId <<<"$session")
}

stop_browser() {
    [ -n "${DRIVER_PID:-}" ] || return 0
    http -X DELETE "$DRIVER" >/dev/null || true
    kill -9 -- "-$DRIVER_PID"
    wait "$DRIVER_PID" 2>/dev/null || true
}

# It spares starting jq for each of many calls.
quoted() { # quoted TEXT...: JSON strings with commas. A line's end becomes a space
    local text separator=
    for text; do
        text=${text//\\/\\\\}
        text=${text//\"/\\\"}
        printf '%s"%s"' "$separator" "${text//$'\n'/ }"
        separator=,
    done
}

drive() { # drive PATH JSON: prints the answer
    local answer
    answer=$(http --fail-with-body --json "$2" "$DRIVER$1") || fail "$answer" || return
    echo "$answer"
}

in_page() { # in_page SCRIPT [ARGUMENT...]: prints, as JSON, what the script returns or promises
    local answer
    answer=$(drive /execute/sync "{\"script\": $(quoted "$1"), \"args\": [$(quoted "${@:2}")]}") || return
    answer=${answer#'{"value":'}
    echo "${answer%\}}"
}

on_element() { # on_element SELECTOR ACTION JSON
    local found
    found=$(drive /element "{\"using\": \"css selector\", \"value\": $(quoted "$1")}") || return
    drive "/element/$(cut -d '"' -f 6 <<<"$found")/$2" "$3" >/dev/null
}

browse() { drive /url "{\"url\": $(quoted "$1")}" >/dev/null; }
click() { on_element "$1" click '{}'; }
type_into() { on_element "$1" value "{\"text\": $(quoted "$2")}"; }
browser_errors() { drive /se/log '{"type": "browser"}' | jq -r '.value[] | select(.level == "SEVERE") | .message'; }
