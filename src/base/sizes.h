/* The units in which the host moves and maps memory, for layouts and estimates. Ask the system before mapping. */
#pragma once

enum { CACHE_LINE = 64, SMALL_PAGE = 4 << 10, HUGE_PAGE = 2 << 20 };
