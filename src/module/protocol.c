/* A message is its kind, its size and its body. */
#include "module/protocol.h"

#include "base/io.h"

#include <stdlib.h>

typedef struct {
    uint32_t kind, size;
} Envelope;

bool message_send(int socket, MessageKind kind, const void *body, size_t size) {
    Envelope envelope = {kind, (uint32_t)size};
    return size <= UINT32_MAX && send_exactly(socket, &envelope, sizeof envelope) && send_exactly(socket, body, size);
}

bool message_receive(int socket, Message *message) {
    Envelope envelope;
    if (!read_exactly(socket, &envelope, sizeof envelope)) return false;
    void *body = must_realloc(NULL, envelope.size);
    if (!read_exactly(socket, body, envelope.size)) {
        free(body);
        return false;
    }
    *message = (Message){(MessageKind)envelope.kind, body, envelope.size};
    return true;
}
