// For programs that print `label: value` lines, to be compared with what an H100 printed.
#pragma once
#include "../conformance/common.h"

// Prints the call and what it returned.
#define SHOW(...) probe(#__VA_ARGS__, __VA_ARGS__)
