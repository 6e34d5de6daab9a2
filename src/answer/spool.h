/*
 * spool.h
 *		A result of any size, kept in its own types and spilled to disk past work_mem.
 */
#ifndef METRIC_AGENT_SPOOL_H
#define METRIC_AGENT_SPOOL_H

#include "utils/tuplestore.h"

#include "warehouse/execute.h"

/* The row is freed when the visitor returns, with whatever the visitor allocated. */
typedef void (*SpoolVisitor)(Doc *row, void *argument);

/* It belongs to the current resource owner, so create it outside any attempt that fills it. */
extern Spool *spool_create(void);
extern void spool_free(Spool *spool);

/* Returns the result's description, with no rows in it. */
extern Rows *spool_fill(Spool *spool, Asker *asker, const Statement *statement);

extern void spool_visit(Spool *spool, SpoolVisitor visitor, void *argument);

/*
 * Moves the first "width" columns of each row into a store, cast to the types of "shape", and
 * frees the spool. "constants" (Const) fill the columns after those.
 */
extern void spool_deliver(Spool *spool, int width, const List *constants, TupleDesc shape,
						  Tuplestorestate *store);

#endif
