#!/bin/sh
# Stands in for a compiler in a build that a Makefile or a script runs, so that ojgrade's flags reach it.
#
# GCC asks COMPILER_PATH for cc1, cc1plus and collect2, however it was called itself. Other compilers are found on PATH.
name=${0##*/}
compiles=yes
for word do
    shift
    case $word in
    -E) compiles= ;;
    -w | -nowarn | -s | -Werror* | -pedantic-errors | -flto* | -f*sanitize* | -l[altu]*san | */lib*san_preinit.o) continue ;;
    -Wno-* | -Xlint:*) [ "$OJGRADE_OVERRULES" ] && continue ;;
    -r) OJGRADE_LIBRARIES= ;;
    esac
    set -- "$@" "$word"
done

case $name in
cc1* | collect2) real=$(env -u COMPILER_PATH "$COLLECT_GCC" -print-prog-name="$name") ;;
*) real=$(PATH=${PATH#*"${0%/*}":} command -v "$name") || exit 127 ;;
esac

# The two variables are lists of words.
# shellcheck disable=SC2086
if [ "$name" = collect2 ]; then
    exec "$real" $OJGRADE_LIBRARIES "$@"
else
    [ "$compiles" ] && printf 'ojgrade saw: %s\n' "$*" >>"$OJGRADE_LOG"
    exec "$real" "$@" $OJGRADE_FLAGS 2>>"$OJGRADE_LOG"
fi
