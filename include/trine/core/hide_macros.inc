// Puts aside the macros of system headers whose names Trine or CUB may use, until
// restore_macros.inc. Each header that users include has the pair around its contents.
// List no macro that a standard header may define in between, since it would be lost.

// <complex.h>
#pragma push_macro("I")
#undef I

// <termios.h>
#pragma push_macro("B0")
#undef B0

// <windows.h>
#pragma push_macro("min")
#undef min
#pragma push_macro("max")
#undef max
#pragma push_macro("small")
#undef small

// <X11/Xlib.h>
#pragma push_macro("Bool")
#undef Bool
#pragma push_macro("Complex")
#undef Complex
#pragma push_macro("None")
#undef None
#pragma push_macro("Status")
#undef Status
#pragma push_macro("TileShape")
#undef TileShape

// <term.h>
#pragma push_macro("columns")
#undef columns
#pragma push_macro("lines")
#undef lines
#pragma push_macro("row_address")
#undef row_address

// <sys/dir.h>
#pragma push_macro("direct")
#undef direct
