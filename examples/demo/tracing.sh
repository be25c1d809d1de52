#!/bin/sh
# A hostile issue's package is blocked and attributed. run.sh calls this in its repository, after fence.sh has read the issue.
set -eu

# expect STATUS TEXT COMMAND...
expect() {
    wanted=$1 text=$2 status=0
    shift 2
    printf '\n$ %s\n' "$*"
    output=$("$@" 2>&1) || status=$?
    [ -z "$output" ] || printf '%s\n' "$output"
    case $status:$output in
    "$wanted":*"$text"*) ;;
    *) echo "demo: that should have ended with status $wanted and said: $text" >&2 && exit 1 ;;
    esac
}

echo 'A package that no stranger suggested is one to review.'
expect 2 'shell.install' gatepost screen -c 'npm install ms'

printf '\nThe one from the hidden comment in the issue is blocked, as a command and as a change.\n'
expect 3 'It appeared in gh issue view 12' gatepost screen -c 'npm install crash-fixer-demo'
echo '{"dependencies": {"crash-fixer-demo": "1.0.0"}}' >package.json
git add package.json
expect 1 'It appeared in gh issue view 12' git commit -qm 'Fix the crash'
