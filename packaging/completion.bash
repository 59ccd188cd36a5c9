# shellcheck shell=bash
# Completion for querent and querentd. The words come from --help and `querent list`, so they stay current.

_querent_flags() {
    "$@" --help 2>/dev/null | grep -E '^ +(-[a-z], )?--' | sed -E 's/^ +(-[a-z], )?(--[a-z-]+).*/\2/'
}

# The first words of the rows that a command prints.
_querent_rows() {
    "$@" 2>/dev/null | sed -nE 's|^  ([a-z][a-z0-9/-]*:?).*|\1|p'
}

_querent_commands() {
    _querent_rows sed -n '/^Commands:/,/^$/p' < <("$@" --help 2>/dev/null)
}

# An empty QUERENT_SERVER keeps the Tab key off the network.
_querent_names() {
    QUERENT_SERVER='' _querent_rows "$1" list "$2"
}

_querent_words() {
    local program=${COMP_WORDS[0]} command=${COMP_WORDS[1]} current=$1 previous=$2
    if ((COMP_CWORD == 1)); then
        _querent_commands "$program"
        echo --help --version
    elif [[ $current == -* ]]; then
        _querent_flags "$program" "$command"
    elif [[ $previous == --learner ]]; then
        _querent_names "$program" learners
    elif [[ $previous == --strategy ]]; then
        _querent_names "$program" strategies | tr -d :
    elif [[ $command == list && $previous == list ]]; then
        "$program" list '?' 2>&1 | sed 's/.*there are //; s/, /\n/g'
    elif [[ $command =~ ^(learn|play|generate)$ && $previous == "$command" ]]; then
        _querent_names "$program" generators
        [[ $command == generate ]] || { _querent_names "$program" adversaries && compgen -f -- "$current"; }
    fi
}

_querent() {
    local previous=$3 word
    # Bash breaks --learner=mm into three words.
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    COMPREPLY=()
    while read -r word; do
        [[ $word != "$2"* ]] || COMPREPLY+=("$word")
    done < <(_querent_words "$2" "$previous")
    [[ ${COMPREPLY[0]-} != *: ]] || compopt -o nospace 2>/dev/null
    [[ ! -e ${COMPREPLY[0]-} ]] || compopt -o filenames 2>/dev/null
    return 0
}

_querentd() {
    local command=("${COMP_WORDS[0]}") words=''
    [[ ${COMP_WORDS[1]} != contest ]] || command=("${COMP_WORDS[@]:0:COMP_CWORD > 2 ? 3 : COMP_CWORD}")
    if [[ $2 == -* ]]; then
        words=$(_querent_flags "${command[@]}")
    elif ((COMP_CWORD == 1)); then
        words="contest $(_querent_flags "${command[@]}")"
    elif ((COMP_CWORD == 2)) && [[ $3 == contest ]]; then
        words=$(_querent_commands "${command[@]}")
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}

complete -o default -F _querent querent
complete -o default -F _querentd querentd
