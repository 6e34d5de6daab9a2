/*
 * lookup.h
 *		Row filters whose values come from a table. Internal to access.
 */
#ifndef METRIC_AGENT_LOOKUP_H
#define METRIC_AGENT_LOOKUP_H

#include "access/access.h"

/*
 * A policy's rows with each look-up replaced by the values listed under any of the keys. A set of
 * filters is dropped if one of its look-ups finds nothing. Gives the argument if it has none.
 */
extern Doc *lookup_resolve_rows(Asker *asker, Doc *rows, const List *keys);

#endif
