# shellcheck shell=bash
# Sourced by the other scripts. Sets $jdk to the home of a JDK 25 or newer, or exits with advice.

is_usable_jdk() {
  local line
  [[ -x $1/bin/javac && -r $1/release ]] || return 1
  while read -r line; do
    if [[ $line =~ ^JAVA_VERSION=\"([0-9]+) ]]; then
      ((BASH_REMATCH[1] >= 25))
      return
    fi
  done <"$1/release"
  return 1
}

find_jdk() {
  local on_path
  local bundled=${BASH_SOURCE[0]%libexec/*}jdk
  on_path=$(readlink -f "$(command -v java)") || true
  # JMPIRUN_JDK is how jmpirun names its own JDK to its agents.
  for jdk in "${JMPIRUN_JDK:-}" "${JAVA_HOME:-}" "$bundled" "${on_path%/bin/java}" /usr/lib/jvm/* /usr/lib64/jvm/* \
    /usr/java/* /opt/java/* /opt/*jdk* "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* \
    "${CONDA_PREFIX:-}/lib/jvm"; do
    if is_usable_jdk "$jdk"; then return; fi
  done
  cat >&2 <<'ADVICE'
jmpi needs JDK 25 or newer and found none in JAVA_HOME, on PATH or in the usual folders.
Install one (your system's openjdk-25-jdk package, conda-forge's openjdk, or Temurin from
https://adoptium.net) and set JAVA_HOME to it.
ADVICE
  exit 1
}

find_jdk
