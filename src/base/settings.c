/* The settings travel from the command to the libraries in environment variables. */
#include "base/settings.h"
#include "base/text.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MODE_VARIABLE "HEDDLE_MODE"
#define RESULTS_VARIABLE "HEDDLE_RESULTS"
#define SUPPRESSIONS_VARIABLE "HEDDLE_SUPPRESSIONS"
#define DEVICES_VARIABLE "HEDDLE_DEVICES"
#define THREADS_VARIABLE "HEDDLE_THREADS"

static const char *const mode_names[] = {[MODE_RUN] = "run", [MODE_CHECK] = "check", [MODE_PROFILE] = "profile"};

static Settings current;

const char *mode_name(Mode mode) { return mode_names[mode]; }

/* An empty variable counts as absent. The text is copied, since the program may change its environment. */
static const char *read_text(const char *variable) {
    const char *text = getenv(variable);
    return text && *text ? must_format("%s", text) : NULL;
}

static unsigned read_count(const char *variable, unsigned largest, unsigned otherwise) {
    const char *text = getenv(variable);
    if (!text || !*text) return otherwise;
    unsigned count = parse_count(text, largest);
    if (!count) die("%s is `%s`, but must be a number from 1 to %u", variable, text, largest);
    return count;
}

static Mode read_mode(void) {
    const char *text = getenv(MODE_VARIABLE);
    if (!text || !*text) return MODE_RUN;
    for (Mode mode = MODE_RUN; mode < COUNT_OF(mode_names); mode++)
        if (strcmp(text, mode_names[mode]) == 0) return mode;
    die(MODE_VARIABLE " is `%s`, but must be run, check or profile", text);
}

static void read_settings(void) {
    current = (Settings){
        .mode = read_mode(),
        .results = read_text(RESULTS_VARIABLE),
        .suppressions = read_text(SUPPRESSIONS_VARIABLE),
        .devices = read_count(DEVICES_VARIABLE, MAX_DEVICES, 1),
        .threads = read_count(THREADS_VARIABLE, MAX_THREADS, 0),
    };
}

const Settings *settings(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_settings);
    return &current;
}

static void export_text(const char *variable, const char *text) {
    if (text ? setenv(variable, text, 1) : unsetenv(variable)) die("cannot set %s: %s", variable, strerror(errno));
}

static void export_count(const char *variable, unsigned count) {
    char text[16];
    snprintf(text, sizeof text, "%u", count);
    export_text(variable, count ? text : NULL);
}

void settings_export(const Settings *chosen) {
    export_text(MODE_VARIABLE, mode_name(chosen->mode));
    export_text(RESULTS_VARIABLE, chosen->results);
    export_text(SUPPRESSIONS_VARIABLE, chosen->suppressions);
    export_count(DEVICES_VARIABLE, chosen->devices);
    export_count(THREADS_VARIABLE, chosen->threads);
}

/* The program or library that holds this code. */
static char *own_file(void) {
    Dl_info info;
    struct link_map *object = NULL;
    dladdr1(&current, &info, (void **)&object, RTLD_DL_LINKMAP);
    const char *name = object && object->l_name[0] ? object->l_name : "/proc/self/exe";
    char *path = realpath(name, NULL);
    if (!path) die("cannot find its own file %s: %s", name, strerror(errno));
    return path;
}

char *install_path(const char *relative) {
    char *root = own_file();
    for (char *slash; (slash = strrchr(root, '/'));) {
        *slash = '\0';
        char *private_folder = must_format("%s/lib/heddle", root);
        bool found = access(private_folder, F_OK) == 0;
        free(private_folder);
        if (!found) continue;
        char *path = must_format("%s/%s", root, relative);
        free(root);
        return path;
    }
    die("the installation is incomplete: there is no lib/heddle in any folder above %s", own_file());
}

/* Makes the folder and those above it. Another user's folder could hold planted code, so it does not count. */
static bool make_own_folder(char *path) {
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    mkdir(path, S_IRWXU);
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           ((status.st_mode & (S_IRWXG | S_IRWXO)) == 0 || chmod(path, S_IRWXU) == 0);
}

char *cache_folder(const char *name) {
    const char *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    char *path = NULL;
    if (caches && caches[0] == '/')
        path = must_format("%s/heddle/%s", caches, name);
    else if (home && home[0] == '/')
        path = must_format("%s/.cache/heddle/%s", home, name);
    if (path && make_own_folder(path)) return path;
    free(path);
    return NULL;
}
