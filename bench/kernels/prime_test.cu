// Tests each number for primality by trial division.
#include "../harness/dialect.h"

KERNEL prime_test(GLOBAL uchar *is_prime, int first, int n) {
    int i = INDEX(x);
    if (i >= n) return;
    int number = first + i, prime = 1;
    for (int divisor = 2; divisor * divisor <= number; divisor++) {
        if (number % divisor == 0) {
            prime = 0;
            break;
        }
    }
    is_prime[i] = prime;
}

#ifdef HOST
BENCHMARK(prime_test) {
    enum { FIRST = 100000, N = 60000 };
    uchar *is_prime = job_output(job, U8, N);
    job_int(job, FIRST), job_int(job, N);
    job_shape(job, (Dim){N}, (Dim){256});
    job->compute_bound = true;
    FOR_EACH_THREAD(job) prime_test(is_prime, FIRST, N);
}
#endif
