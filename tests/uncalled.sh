#!/bin/bash
# uncalled.sh BUILD: fails if a function of src is not static, is not exported, and has no caller in src.
# The compiler warns of the static ones.
set -euo pipefail
src=$(realpath "$(dirname "$0")/../src")
cd "$1"

# Names that one object defines and no other refers to. The table of entry points refers to each by a weak stand-in.
unshared() {
    grep -oP ' -o \Ksrc/\S+\.o' compile_commands.json | xargs readelf --syms --wide |
        awk '$7 == "UND" || $5 == "WEAK" { used[$8] }
             $4 == "FUNC" && $5 == "GLOBAL" && $6 == "HIDDEN" && $7 != "UND" { defined[$8] }
             END { for (name in defined) if (!(name in used) && name != "main") print name }'
}

# A caller in the same file leaves no trace in the symbols, but is a third mention after the prototype and the definition.
names=$(unshared)
uncalled=$(grep -rhowF -e "$names" "$src" | sort | uniq -c | awk '$1 <= 2 { print $2 }')
[[ -z $uncalled ]] || { echo "nothing calls: $uncalled" && exit 1; }
