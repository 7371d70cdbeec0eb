# Machines that run no daemon of Drover's, but Debian's sshd or rshd.
# shellcheck shell=bash disable=SC2016

# Its accounts and rules are the machine's own, and are mounted over those of the real one.
start_sshd() { # start_sshd MACHINE
    local servers
    servers=$("$BATS_TEST_DIRNAME/fetch-servers")
    [ -e client_key ] || ssh-keygen -q -t ed25519 -N '' -f client_key
    [ -e "key.$1" ] || ssh-keygen -q -t ed25519 -N '' -f "key.$1"
    { grep -v '^sshd:' /etc/passwd | sed "s#^root:.*#root:*:0:0::$DISK:/bin/sh#" &&
        echo 'sshd:*:64999:65534::/:/bin/false'; } >passwd
    printf '%s\n' "HostKey $WORK/key.$1" "AuthorizedKeysFile $WORK/client_key.pub" 'StrictModes no' \
        'PidFile none' "SetEnv ASAN_OPTIONS=${ASAN_OPTIONS:-} UBSAN_OPTIONS=${UBSAN_OPTIONS:-}" >"sshd.$1"
    on "$1" sh -ec 'mount --bind passwd /etc/passwd; mount -t tmpfs run /run; mkdir /run/sshd
        "$0" -f "$PWD/sshd.$1" -E "$PWD/sshd.$1.log"' "$servers/sshd" "$1" </dev/null 3>&-
}

trust_key_of() { echo "$1 $(cat "key.$1.pub")" >>known_hosts; }

ssh_command() { echo "$(command -v ssh) -F none -i $WORK/client_key -o UserKnownHostsFile=$WORK/known_hosts"; }

start_rshd() { # start_rshd MACHINE
    local servers
    servers=$("$BATS_TEST_DIRNAME/fetch-servers")
    mkdir -p pam.d
    printf '%s required pam_permit.so\n' auth account session >pam.d/rsh
    sed "s#^root:.*#root:*:0:0::$DISK:/bin/sh#" /etc/passwd >passwd.rsh
    on "$1" sh -ec 'mount --bind pam.d /etc/pam.d; mount --bind passwd.rsh /etc/passwd
        setsid -f socat TCP4-LISTEN:514,reuseaddr,fork "EXEC:$0,nofork"' "$servers/in.rshd" \
        </dev/null >/dev/null 2>&1 3>&-
}

add_node() { # add_node MACHINE EXECUTOR COMMAND [ATTRIBUTE VALUE]...: with two slots in all.q
    printf '%s\n' "hostname $1" "remote_executor $2" "remote_command $3" "remote_directory $DISK/cluster" >.node
    (($# == 3)) || printf '%s %s\n' "${@:4}" >>.node
    qconf -Ae .node
    qconf -aattr queue hostlist "$1" all.q
    qconf -mattr queue slots 2 "all.q@$1"
}

add_ssh_node() { # add_ssh_node MACHINE [ATTRIBUTE VALUE]...
    boot "$1"
    start_sshd "$1"
    trust_key_of "$1"
    add_node "$1" ssh "$(ssh_command)" "${@:2}"
}

add_rsh_node() { # add_rsh_node MACHINE [ATTRIBUTE VALUE]...
    boot "$1"
    start_rshd "$1"
    add_node "$1" rsh "$(command -v rsh-redone-rsh)" "${@:2}"
}
