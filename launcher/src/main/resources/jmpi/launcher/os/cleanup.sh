# jmpi-cleanup
# shellcheck shell=sh
# Makes a job's temporary folder and prints its name. Then reads "started PID", "remote_shell PID" and "exited PID"
# lines until the launcher ends, however it ends, and removes the processes that are left and the folder.

kill_tree() {
  # A stopped process cannot start children that the list would miss.
  kill -STOP "$1" || return
  # shellcheck disable=SC2013 # the files hold words, not lines
  for child in $(cat /proc/"$1"/task/*/children); do kill_tree "$child"; done
  kill -KILL "$1"
}

trap '' HUP INT PIPE TERM
temp_dir=$(mktemp -d "${TMPDIR:-/tmp}/jmpi.XXXXXXXX") || exit
echo "$temp_dir"

ranks=' ' remote_shells=' '
while read -r change pid; do
  case $change in
    started) ranks="$ranks$pid " ;;
    remote_shell) remote_shells="$remote_shells$pid " ;;
    exited)
      case $ranks in
        *" $pid "*) ranks="${ranks%% "$pid" *} ${ranks#* "$pid" }" ;;
        *) remote_shells="${remote_shells%% "$pid" *} ${remote_shells#* "$pid" }" ;;
      esac
      ;;
  esac
done

for pid in $ranks; do kill_tree "$pid"; done
rm -rf "$temp_dir"
# Their input has closed, so ssh and srun end by themselves unless the network is down.
if [ "$remote_shells" != ' ' ]; then sleep 3; fi
for pid in $remote_shells; do kill_tree "$pid"; done
