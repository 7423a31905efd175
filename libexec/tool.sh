# shellcheck shell=bash
# Sourced by the other scripts, which set $root first. A release has its jars in lib, and a checkout in target/lib.

if [[ $OSTYPE != linux* ]]; then
  echo "${0##*/}: a job of several processes needs Linux, so here use Mpi.run, whose ranks are threads" >&2
  exit 1
fi

# shellcheck source=libexec/find-jdk.sh
source "${root:?}/libexec/find-jdk.sh"
lib=$root/lib
if [[ -e $root/dev/build ]]; then lib=$root/target/lib; fi
archives=$lib/cds
tool_class_path=$lib/jmpi-launcher.jar
for jar in jmpi-core jmpi-native jmpi-transport-ucx jna; do tool_class_path+=:$lib/$jar.jar; done
picocli=$lib/picocli.jar
tool_flags=(--enable-native-access=ALL-UNNAMED -XX:-UsePerfData "-Djmpirun.home=$root")
jvm_flags=()
quick_start=(-XX:TieredStopAtLevel=1 -XX:+UseSerialGC)

# Builds if need be, then becomes the JVM that runs main class $1 with the other arguments.
run_tool() {
  if [[ -e $root/dev/build ]]; then "$root/dev/build"; fi
  # Frees SIGUSR2, here and in the ranks. It is ignored until the launcher has its handler.
  export _JAVA_SR_SIGNUM=${_JAVA_SR_SIGNUM:-40}
  trap '' USR2
  # These reach every JVM, and one that is given two collectors or two archives refuses to start.
  if [[ -z ${JAVA_TOOL_OPTIONS:-}${JDK_JAVA_OPTIONS:-}${_JAVA_OPTIONS:-}${jvm_flags[*]} ]]; then
    tool_flags+=("${quick_start[@]}")
    if [[ -f $archives/release && $(<"$archives/release") == "$(<"$jdk/release")" ]]; then
      tool_flags+=("-XX:SharedArchiveFile=$archives/tool.jsa" '-Xlog:cds*=off,aot*=off'
        -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0 "-Djmpirun.rankArchive=$archives/rank.jsa")
      picocli=$archives/picocli.jar
    fi
  fi
  exec "$jdk/bin/java" "${tool_flags[@]}" "${jvm_flags[@]}" -cp "$tool_class_path:$picocli" "$@"
}
