#!/usr/bin/env bats
# The installed man pages, held against the installed programs, and the manual's links and examples.
bats_require_minimum_version 1.5.0

TOP=$BATS_TEST_DIRNAME/../..
PREFIX=$(dirname "$(dirname "$(command -v drover)")")
MAN=$PREFIX/share/man
PATH=$PREFIX/sbin:$PATH

# The names that a command's --help lists, as "add|list" in its usage or in a column of their own.
subcommands() { # subcommands COMMAND...
    "$@" --help | awk '
        NR == 1 && $4 ~ /^[a-z]+[|][a-z|]+$/ { gsub(/[|]/, "\n", $4); print $4 }
        NR == 1 { has_column = $3 == "COMMAND" || $4 == "COMMAND" }
        /^  drover / { print $3 }
        /^  [a-z]/ && has_column { print $1 }'
}

# Each as the words that run it.
commands() {
    basename -a "$PREFIX"/bin/* "$PREFIX"/sbin/*
    subcommands drover | sed 's/^/drover /'
}

as_text() { mandoc -T ascii -O width=1000 "$MAN"/man?/"$1".? | sed 's/.\x08//g'; } # as_text PAGE

options_in_help() { "$@" --help | awk '/^  -/ && $1 != "--help" { print $1 }'; } # options_in_help COMMAND...

@test "every command has a man page, with each of its options and those of its subcommands" {
    local words word text option count=0
    while read -ra words; do
        text=$(as_text "$(IFS=- && echo "${words[*]}")")
        [[ $text == *$'\nSYNOPSIS\n'*$'\nEXAMPLES\n'*$'\nEXIT STATUS\n'*$'\nSEE ALSO\n'* ]] ||
            { echo "${words[*]} has no whole page in docs/man" && false; }
        while read -r option; do
            [[ $text == *$'\n       '"$option"[$' \n']* ]] || { echo "the page of ${words[*]} lacks $option" && false; }
            count=$((count + 1))
        done < <(
            options_in_help "${words[@]}"
            ((${#words[@]} == 1)) || for word in $(subcommands "${words[@]}"); do options_in_help "${words[@]}" "$word"; done
        )
    done < <(commands)
    ((count > 700))
}

@test "drover-settings(5) has every setting, and drover.conf(5) those that the daemons name" {
    local text name count=0
    text=$(as_text drover-settings)
    for name in $(drover config reference | awk -F '`' '/^[|] `/ { print $2 }'); do
        [[ $text == *$'\n       '"$name "* ]] || { echo "it lacks $name" && false; }
        count=$((count + 1))
    done
    ((count > 200))

    export DROVER_ROOT=$BATS_TEST_TMPDIR/cluster
    drover init
    echo 'unknown = 1;' >"$DROVER_ROOT/drover.conf"
    run -1 timeout 20 droverd
    [[ $output =~ is\ none\ of\ ([^;]+) ]]
    text=$(as_text drover.conf)
    for name in ${BASH_REMATCH[1]//,/}; do
        [[ $name == and || $text == *$'\n       '"$name = "* ]] || { echo "it lacks $name" && false; }
    done
}

@test "the man pages are well formed, and refer only to pages that are installed" {
    local reference page
    mandoc -T lint -W warning "$MAN"/man?/*
    for reference in $(mandoc -T ascii "$MAN"/man?/* | sed 's/.\x08//g' | grep -oE '\b[a-z][-a-z.]+\([158]\)' | sort -u); do
        page=${reference/(/.}
        [ -f "$MAN/man${page: -2:1}/${page%)}" ] || { echo "there is no $reference" && false; }
    done
    for page in $(cat "$MAN"/man?/* | grep -oP '\\fI\K[-a-z/\\]+\.md' | tr -d '\134' | sort -u); do
        [ -f "$PREFIX/share/doc/drover/docs/$page" ] || { echo "$page is not installed" && false; }
    done
}

@test "each example of a configuration in the manual is valid" {
    local example count=0
    cd "$BATS_TEST_TMPDIR"
    awk '/^```/ { is_first = !inside && $0 == "```"; inside = !inside; example = ""; next }
        is_first && /^[a-z_]+ = [[({]/ { example = FILENAME "-" FNR ".conf"; sub(/.*\//, "", example) }
        example { print >example }
        { is_first = 0 }' "$TOP"/docs/*.md "$TOP"/docs/{guides,man}/*.md
    for example in *.conf; do
        drover config check --offline "$example"
        count=$((count + 1))
    done
    ((count > 10))
}

@test "every link of the manual leads to a file and a heading, and every page has a link to it" {
    "$TOP/tests/manual/links" "$TOP"
}

@test "a dead link, a dead anchor and a page with no link are each named" {
    cd "$BATS_TEST_TMPDIR"
    mkdir docs
    echo '[a](docs/a.md#a-title) [b](docs/a.md#other) [c](docs/c.md)' >README.md
    echo '# A title' | tee docs/a.md >docs/b.md
    run -1 "$TOP/tests/manual/links" .
    [ "$output" = 'README.md: docs/a.md#other leads nowhere
README.md: docs/c.md leads nowhere
docs/b.md: no page links to it' ]
}
