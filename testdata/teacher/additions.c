/* What compare.sh builds into each program. One file compiles faster than three. */
#include "exit-zero.c"
#include "no-pauses.c"
#include "count-moves.c"
