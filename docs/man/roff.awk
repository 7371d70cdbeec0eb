# Turns the Markdown of a page into man(7). It knows only what README.md here lists.
# Variables: section, date, version, and docdir, where the pages that links lead to are installed.

BEGIN { LINE_LENGTH = 78 }

# Unlike gsub, whose backslashes differ from one awk to the next.
function replace(text, old, new,    done, at) {
    while ((at = index(text, old)) > 0) {
        done = done substr(text, 1, at - 1) new
        text = substr(text, at + length(old))
    }
    return done text
}

function escape(text) {
    text = replace(text, "\\", "\\e")
    text = replace(text, "-", "\\-")
    text = replace(text, "~", "\\(ti")
    text = replace(text, "^", "\\(ha")
    return replace(text, "†", "\\(dg")
}

# Text that is typed, in which a quote must stay straight.
function literal(text) { return replace(replace(escape(text), "'", "\\(aq"), "`", "\\(ga") }

function bold(text) { return "\\fB" literal(text) "\\fR" }

# A command line, whose words in capitals stand for what the reader supplies.
function usage(text,    done, before, word) {
    while (match(text, /-?[A-Za-z][-A-Za-z_]*/)) {
        before = substr(text, 1, RSTART - 1)
        word = substr(text, RSTART, RLENGTH)
        text = substr(text, RSTART + RLENGTH)
        if (before ~ /-$/) {
            before = substr(before, 1, length(before) - 1)
            word = "-" word
        }
        done = done literal(before) (word ~ /^[A-Z][-A-Z_]*$/ ? "\\fI" literal(word) "\\fR" : bold(word))
    }
    return done literal(text)
}

function link(markdown,    label, page) {
    label = substr(markdown, 2, index(markdown, "](") - 2)
    page = substr(markdown, length(label) + 4)
    sub(/^[.][.]\//, "", page)
    sub(/[#)].*/, "", page)
    has_links = 1
    return prose(label) " (\\fI" escape(page) "\\fR)"
}

function span(markdown) {
    if (markdown ~ /^`/)
        return bold(substr(markdown, 2, length(markdown) - 2))
    if (markdown ~ /^\[/)
        return link(markdown)
    return bold(substr(markdown, 1, length(markdown) - 3)) substr(markdown, length(markdown) - 2)
}

function prose(text,    done, before, markdown) {
    while (match(text, /`[^`]+`|\[[^][]+\]\([^)]+\)|[a-z][-a-z.]*\([158]\)/)) {
        before = substr(text, 1, RSTART - 1)
        markdown = substr(text, RSTART, RLENGTH)
        text = substr(text, RSTART + RLENGTH)
        done = done escape(before) span(markdown)
    }
    return done escape(text)
}

function put(line) { print (line ~ /^[.']/ ? "\\&" : "") line }

# Short lines, as man(7) wants them.
function put_prose(markdown,    words, count, line, i) {
    count = split(prose(markdown), words, " ")
    for (i = 1; i <= count; i++) {
        if (line != "" && length(line " " words[i]) > LINE_LENGTH) {
            put(line)
            line = ""
        }
        line = line (line == "" ? "" : " ") words[i]
    }
    if (line != "")
        put(line)
}

function begin_paragraph() {
    if (place == "between")
        print ".PP"
    place = "inside"
}

function begin_entry(term) {
    print ".TP"
    put(term)
    place = "inside"
}

function heading(macro, text) {
    print macro " " text
    place = "top"
}

NR == 1 {
    name = $2
    sub(/^# [^ ]+ - /, "")
    printf ".TH %s %s %s \"Drover %s\" \"Drover Manual\"\n", toupper(escape(name)), section, date, version
    # A hyphen that the formatter adds would pass for part of an option.
    print ".nh\n.ad l\n.SH NAME"
    put(escape(name) " \\- " escape($0))
    next
}

/^```/ && fence == "" {
    fence = $0
    if (place != "top")
        print ".PP"
    if (fence != "```usage")
        print ".RS 4\n.EX"
    usages = 0
    next
}

/^```/ {
    if (fence != "```usage")
        print ".EE\n.RE\n.nh" # .EE turns hyphenation on again
    fence = ""
    place = "between"
    next
}

fence == "```usage" {
    if (usages++)
        print ".br"
    put(usage($0))
    next
}

fence != "" {
    put(literal($0))
    next
}

/^## / {
    title = substr($0, 4)
    heading(".SH", toupper(title))
    next
}

/^### / {
    heading(".SS", escape(replace(substr($0, 5), "`", "")))
    next
}

/^$/ {
    if (place == "inside")
        place = "between"
    next
}

/^- `[^`]+`:/ {
    match($0, /`:/)
    term = substr($0, 4, RSTART - 4)
    meaning = substr($0, RSTART + 3)
    begin_entry(title ~ /^(Description|Options|Commands)$/ ? usage(term) : bold(term))
    put_prose(meaning)
    next
}

# A row of the table of settings: name, type, default and meaning.
/^[|] `/ {
    split(replace(substr($0, 3, length($0) - 4), "\\|", SUBSEP), cells, / [|] /)
    begin_entry(prose(cells[1]) " (" prose(cells[2] "; default " cells[3]) ")")
    put_prose(replace(cells[4], SUBSEP, "|"))
    next
}

/^[|]/ { next }

{
    begin_paragraph()
    put_prose($0)
}

END {
    if (has_links)
        print ".PP\nThe pages named *.md are in \\fI" escape(docdir) "\\fR."
}
