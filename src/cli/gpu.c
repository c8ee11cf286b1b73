/* `heddle gpu`: the program runs on NVIDIA's own libraries, with the interposer in front of them. */
#include "base/settings.h"
#include "cli/command.h"
#include "cli/process.h"

int command_gpu(const Request *request) {
    const char *program = request_program(request);
    Settings chosen = *settings();
    chosen.threads = request_count(request, OPTION_THREADS, MAX_THREADS, chosen.threads);
    settings_export(&chosen);
    /* By a link in a folder of its own, so that the simulator's libraries stay off the search path. */
    environment_preload("gpu/libheddle-gpu.so");
    process_become(&(Process){.words = request->arguments, .path = program});
}
