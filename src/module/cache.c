/* An entry is a file: its contents, then a digest of its key and contents. It appears by a rename, whole or not at
 * all, and the digest catches what a crash or a full disk did to it afterwards. */
#include "module/cache.h"

#include "base/io.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_ENTRY = 1 << 30, DISK_BLOCK = 4096 };

static char *shelf_path(Arena *arena, const char *folder, Digest key) {
    return arena_format(arena, "%s/%02x", folder, (unsigned)(key.low % CACHE_SHELVES));
}

static char *entry_name(Arena *arena, Digest key) {
    return arena_format(arena, "%016" PRIx64 "%016" PRIx64, key.high, key.low);
}

static char *entry_path(Arena *arena, const char *folder, Digest key) {
    return arena_format(arena, "%s/%s", shelf_path(arena, folder, key), entry_name(arena, key));
}

static void *read_entry(int file, Digest key, size_t *size) {
    struct stat status;
    Digest seal;
    if (fstat(file, &status) || !S_ISREG(status.st_mode) || status.st_size < (off_t)sizeof seal ||
        status.st_size > LARGEST_ENTRY)
        return NULL;
    *size = (size_t)status.st_size - sizeof seal;
    void *contents = must_realloc(NULL, *size);
    if (read_exactly(file, contents, *size) && read_exactly(file, &seal, sizeof seal) &&
        digest_equal(seal, digest_extend(key, contents, *size)))
        return contents;
    free(contents);
    return NULL;
}

void *cache_read(const char *folder, Digest key, size_t *size) {
    Arena scratch = {0};
    int file = open(entry_path(&scratch, folder, key), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    arena_free(&scratch);
    if (file < 0) return NULL;
    void *contents = read_entry(file, key, size);
    close(file);
    return contents;
}

void cache_write(const char *folder, Digest key, Bytes contents) {
    Arena scratch = {0};
    mkdir(shelf_path(&scratch, folder, key), S_IRWXU);
    char *path = entry_path(&scratch, folder, key), *draft = arena_format(&scratch, "%s.XXXXXX", path);
    int file = mkostemp(draft, O_CLOEXEC);
    if (file >= 0) {
        Digest seal = digest_extend(key, contents.data, contents.size);
        bool written = write_exactly(file, contents.data, contents.size) && write_exactly(file, &seal, sizeof seal);
        if (close(file) || !written || rename(draft, path)) unlink(draft);
    }
    arena_free(&scratch);
}

typedef struct {
    const char *name;
    time_t used;
    uint64_t size;
} Shelved;

static int by_use(const void *left, const void *right) {
    const Shelved *a = left, *b = right;
    return COMPARE(a->used, b->used);
}

static void trim_shelf(Arena *scratch, DIR *shelf, const char *kept) {
    int folder = dirfd(shelf);
    if (folder < 0) return;
    VEC(Shelved) files = {0};
    uint64_t total = 0;
    for (const struct dirent *found; (found = readdir(shelf));) {
        struct stat status;
        if (fstatat(folder, found->d_name, &status, AT_SYMLINK_NOFOLLOW) || !S_ISREG(status.st_mode)) continue;
        uint64_t size = align_up((uint64_t)status.st_size, DISK_BLOCK);
        total += size;
        if (strcmp(found->d_name, kept) != 0)
            VEC_PUSH(
                scratch, files,
                (Shelved){arena_format(scratch, "%s", found->d_name), MAX(status.st_atime, status.st_mtime), size});
    }
    if (total <= CACHE_SHELF_SIZE || !files.count) return;
    qsort(files.items, files.count, sizeof *files.items, by_use);
    for (size_t i = 0; i < files.count && total > CACHE_SHELF_SIZE; i++) {
        unlinkat(folder, files.items[i].name, 0);
        total -= files.items[i].size;
    }
}

void cache_trim(const char *folder, Digest key) {
    Arena scratch = {0};
    DIR *shelf = opendir(shelf_path(&scratch, folder, key));
    if (shelf) {
        trim_shelf(&scratch, shelf, entry_name(&scratch, key));
        closedir(shelf);
    }
    arena_free(&scratch);
}
