// Marks each place where a word occurs in a text: a loop that nearly always ends early.
#include "../harness/dialect.h"

KERNEL text_search(const GLOBAL uchar *text, const GLOBAL uchar *word, GLOBAL uchar *found, int length, int n) {
    int i = INDEX(x);
    if (i > n - length) return;
    int k = 0;
    while (k < length && text[i + k] == word[k]) k++;
    found[i] = k == length;
}

#ifdef HOST
BENCHMARK(text_search) {
    enum { N = 8000000, LENGTH = 6, LETTERS = 4 };
    uchar *text = job_bytes(job, N), *word = job_bytes(job, LENGTH);
    for (int i = 0; i < N; i++) text[i] %= LETTERS;
    for (int i = 0; i < LENGTH; i++) word[i] %= LETTERS;
    uchar *found = job_output(job, U8, N);
    job_int(job, LENGTH), job_int(job, N);
    job_shape(job, (Dim){N}, (Dim){256});
    FOR_EACH_THREAD(job) text_search(text, word, found, LENGTH, N);
}
#endif
