/*
 * compare.sh includes this in each file that it compiles. Only Windows needs it, as time() can't be replaced there
 * by the linker. Anywhere else it must stay empty: the headers of pin-time.h declare names that a student may use.
 */
#ifdef _WIN32
#include "pin-time.h"
#endif
