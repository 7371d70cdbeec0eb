# Turns what a command prints for --help into Markdown. `part` says which:
#   head         the sections Synopsis and Description
#   options      the section Options
#   subcommands  the names of its subcommands, one on each line
#   subcommand   all of it with no headings, for a part of another command's page

BEGIN { HELP_COLUMN = 30 }

# Where the help of an entry starts. A term that overruns its column is followed by one blank only.
function help_start(line) {
    if (match(substr(line, 3), /  +/))
        return RSTART + RLENGTH + 2
    if (match(substr(line, HELP_COLUMN), / [a-z]/))
        return HELP_COLUMN + RSTART
    return length(line) + 1
}

function entry(line,    start, term) {
    start = help_start(line)
    term = substr(line, 3, start - 3)
    sub(/ +$/, "", term)
    return "- `" term "`: " substr(line, start) "\n"
}

function add_subcommand(name) { subcommands = subcommands name "\n" }

NR == 1 && $4 ~ /^[a-z]+[|][a-z|]+$/ { add_subcommand($4) }
NR == 1 { lists_subcommands = $4 == "COMMAND" }

NR == 1 || /^       [a-z]/ {
    usage = usage substr($0, length("usage: ") + 1) "\n"
    next
}

/^  -/ {
    if ($1 != "--help" || part != "subcommand")
        options = options entry($0)
    next
}

/^  drover / { add_subcommand($3) }
/^  [a-z]/ && lists_subcommands { add_subcommand($1) }

/^  / {
    description = description entry($0)
    follows_list = 1
    next
}

{
    sub(/ ?(Each|Every)( command)? explains itself with --help[.]/, "")
    description = description (follows_list ? "\n" : "") $0 "\n"
    follows_list = 0
}

END {
    synopsis = "```usage\n" usage "```\n"
    gsub(/[|]/, "\n", subcommands)
    if (part == "head")
        print "## Synopsis\n" synopsis "## Description\n" description
    if (part == "options" && options != "")
        print "## Options\n" options
    if (part == "subcommands")
        printf "%s", subcommands
    if (part == "subcommand")
        print synopsis description "\n" options
}
