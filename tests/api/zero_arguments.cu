// Every call with all its arguments zero, which shows the mistake that it looks for first. The argument is the recorded
// output, from which only the names are read. Calls that crash NVIDIA's libraries are in process.cu.
#include "harness.h"

#include <fstream>

static const char *listPath;

static void callAll(const std::string &part) {
    std::ifstream list(listPath);
    bool inside = false;
    for (std::string name, value; list >> name >> value;) {
        name.pop_back();
        if (name == "section")
            inside = value == part;
        else if (inside)
            showInt(name, callWithZeros(name.c_str()));
    }
}

static void beforeInit() { callAll("beforeInit"); }

static void afterInit() { CK(cudaFree(nullptr)), callAll("afterInit"); }

int main(int, char **argv) {
    int version;
    CK(cuDriverGetVersion(&version)); // keeps the driver among the program's libraries
    listPath = argv[1];
    SECTION(beforeInit);
    SECTION(afterInit);
}
