# Completion for Drover's commands in zsh. The build puts their names on a line before this one.

local lister=${functions_source[_drover]:h}/../../drover/list-words
local word meaning
local -a offers

"$lister" "${(@Q)words[1,CURRENT-1]}" | while IFS=$'\t' read -r word meaning; do
    # Options come only after a dash, so that files are offered otherwise.
    if [[ $word != -* || $PREFIX == -* ]]; then
        offers+=("$word${meaning:+:$meaning}")
    fi
done
_describe -t drover-words word offers || _files
