# What the tests of Lua hooks share. Load it after `cluster`, `probes` and `methods`.
# shellcheck shell=bash

# A directory that only this user can write to, as hooks must have.
site() { chmod +t "$WORK" && install -d -m 755 "$WORK/site" && echo "$WORK/site"; }

hook() { # hook NAME LINE...: writes a file, and prints its name as the configuration has it
    local file
    file=$(site)/$1.lua
    printf '%s\n' "${@:2}" >"$file.new" && chmod 644 "$file.new" && mv "$file.new" "$file"
    echo "lua:$file"
}

example() { # example NAME [SED-SCRIPT]: the same for an installed example
    hook "$1" "$(sed "${2:-}" "$(dirname "$(type -P drover)")/../share/drover/hooks/$1.lua")"
}

logged() { grep -qF -- "$1" "$DROVER_ROOT"/log/*; }
