/*
 * lookup.h
 *		The cached result of a one-column statement on a model, good until its feed loads again.
 */
#ifndef METRIC_AGENT_LOOKUP_H
#define METRIC_AGENT_LOOKUP_H

#include "compile/compile.h"
#include "warehouse/values.h"

/* A statement needs a LIMIT of no more than this; a result that reaches it is not kept. */
#define LOOKUP_LIMIT 50001

/* Lives in the memo, and is shared by all who would run the same SQL as the same role. */
typedef struct Lookup Lookup;

extern Lookup *lookup_define(Asker *asker, const Statement *statement, const Model *model);

/* Without nulls. Not complete if there are too many, or the statement is at fault. */
extern const ValueSet *lookup_values(Asker *asker, Lookup *lookup);

/* Makes the next lookup_values ask the warehouse. */
extern void lookup_expire(Lookup *lookup);

/* Empties the results that backends share, and tells every backend to forget its own. */
extern void lookup_discard_all(void);

#endif
