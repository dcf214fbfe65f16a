/* The page's heat map: each module's cards in address order. */
#pragma once

#include "output/json.h"
#include "profile/profile.h"

/* The member "cards". */
void page_put_cards(struct json *json, struct profile *profile, uint32_t event);
