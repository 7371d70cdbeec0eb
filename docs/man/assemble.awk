# Puts a page's Markdown together: the file `head` after its title, the file `reference` before its first
# section, and for each line "{{NAME}}" the file NAME.md of the directory `parts`.

function copy(file,    line, status) {
    while ((status = (getline line <file)) > 0)
        print line
    close(file)
    if (status < 0) {
        print FILENAME ": cannot read " file >"/dev/stderr"
        exit 1
    }
}

NR == 1 {
    print
    copy(head)
    next
}

/^## / && !sections++ { copy(reference) }

/^[{][{].*[}][}]$/ {
    copy(parts "/" substr($0, 3, length($0) - 4) ".md")
    next
}

{ print }
