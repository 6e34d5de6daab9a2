/*
 * rollup_read.h
 *		Writing a node over a rollup, as the rest of the compiler sees it.
 */
#ifndef METRIC_AGENT_ROLLUP_READ_H
#define METRIC_AGENT_ROLLUP_READ_H

#include "compile/plan.h"
#include "compile/rollup.h"

/* One try at writing a node over a rollup. */
typedef struct RollupTrial
{
	const StoredRollup *stored;
	bool has_failed; /* the node asked for something that the rollup does not hold */
} RollupTrial;

typedef const char *(*NodeWriter)(Build *build, const Plan *plan, const PlanNode *node);

/* Writes the node over the smallest current rollup that can answer it, or else over its model. */
extern const char *rollup_write_node(Build *build, const Plan *plan, const PlanNode *node,
									 NodeWriter write);

/* Whether the partial has the slot's aggregate, and no condition that the slot lacks. */
extern bool partial_serves(const Partial *partial, const Slot *slot);

/* For a scan of a rollup. Each fails the trial if it must, and returns SQL all the same. */
extern const char *rollup_miss(Scan *scan);
extern const char *rollup_value(Scan *scan, const Route *route);
extern const char *rollup_time_in(Scan *scan, const Route *route, const List *ranges);
extern List *rollup_aggregates(Scan *scan, const PlanNode *node);

#endif
