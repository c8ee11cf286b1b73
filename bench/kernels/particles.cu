// Moves particles, each a structure of seven floats, and bounces them off a floor.
#include "../harness/dialect.h"

typedef struct {
    float x, y, z, vx, vy, vz, mass;
} Particle;

KERNEL particles(const GLOBAL Particle *in, GLOBAL Particle *out, float dt, int n) {
    int i = INDEX(x);
    if (i >= n) return;
    Particle p = in[i];
    float drag = 1 - dt * sqrtf(p.vx * p.vx + p.vy * p.vy + p.vz * p.vz) / p.mass;
    p.vx *= drag, p.vy = p.vy * drag - 9.8f * dt, p.vz *= drag;
    p.x += p.vx * dt, p.y += p.vy * dt, p.z += p.vz * dt;
    if (p.y < 1) {
        p.y = 2 - p.y;
        p.vy *= -0.8f;
    }
    out[i] = p;
}

#ifdef HOST
BENCHMARK(particles) {
    enum { N = 400000, FIELDS = sizeof(Particle) / sizeof(float) };
    Particle *in = (Particle *)job_floats(job, N * FIELDS, 0.5f, 4);
    Particle *out = job_output(job, F32, N * FIELDS);
    float dt = job_float(job, 0.01f);
    job_int(job, N);
    job_shape(job, (Dim){N}, (Dim){256});
    job->outliers = 1e-5;
    FOR_EACH_THREAD(job) particles(in, out, dt, N);
}
#endif
