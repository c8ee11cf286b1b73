/* Works out and formats what the terminal and the page both show of a record. */
#pragma once

#include "profile/records.h"

/* Gives each record the member "figures", an object of texts. A ratio to nothing is empty, and so is an unknown place.
 */
void figures_add(json_t *tables);

static inline const char *record_figure(const json_t *record, const char *name) {
    return record_text(json_object_get(record, "figures"), name);
}
