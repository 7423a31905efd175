# shellcheck shell=bash
# Sourced by the scripts in bin, which set $root first.

# Builds if need be, then becomes the JVM that runs main class $1 with the other arguments.
run_tool() {
  local lib=${root:?}/target/lib
  # shellcheck source=dev/find-jdk.sh
  source "$root/dev/find-jdk.sh"
  "$root/dev/build"
  exec "$jdk/bin/java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData \
    -cp "$lib/jmpi-launcher.jar:$lib/jmpi-core.jar:$lib/picocli.jar" "$@"
}
