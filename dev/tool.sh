# shellcheck shell=bash
# Sourced by the scripts in bin and by dev/build, which set $root first.

# shellcheck source=dev/find-jdk.sh
source "${root:?}/dev/find-jdk.sh"
lib=$root/target/lib
archives=$lib/cds
tool_class_path=$lib/jmpi-launcher.jar:$lib/jmpi-core.jar:$lib/jmpi-native.jar:$lib/picocli.jar
tool_flags=(-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData)

# Builds if need be, then becomes the JVM that runs main class $1 with the other arguments.
run_tool() {
  "$root/dev/build"
  if [[ -n ${JAVA_TOOL_OPTIONS:-}${JDK_JAVA_OPTIONS:-}${_JAVA_OPTIONS:-} ]]; then
    # These reach every JVM, and one that is given two collectors or two archives refuses to start.
    tool_flags=(-XX:-UsePerfData)
  elif [[ -f $archives/release && $(<"$archives/release") == "$(<"$jdk/release")" ]]; then
    tool_flags+=("-XX:SharedArchiveFile=$archives/tool.jsa" '-Xlog:cds*=off,aot*=off'
      "-Djmpirun.rankArchive=$archives/rank.jsa")
  fi
  exec "$jdk/bin/java" "${tool_flags[@]}" -cp "$tool_class_path" "$@"
}
