/*
 * guarded.h
 *		Running a statement that the guard has accepted, in the certified or the generated lane.
 */
#ifndef METRIC_AGENT_GUARDED_H
#define METRIC_AGENT_GUARDED_H

#include "guard/statement.h"

/* statement_guard, timed and noted as a step. */
extern Verdict guarded_check(Answer *answer, const GuardRequest *request);

/* An open-ended period, up to the last day that the tables' (ListedTable) feeds have completed. */
extern List *guarded_cut_period(Answer *answer, const Reading *reading, const List *tables);

/* Of the tables' feeds; the answer keeps it too. */
extern const Freshness *guarded_freshness(Answer *answer, const List *tables, const List *period);

/*
 * Checks freshness for the period, runs the statement and leaves the outcome in the answer, which
 * has no frame.
 */
extern void guarded_run(Answer *answer, Lane lane, const Verdict *verdict, const List *period);

/* Adds the tables and joins to the provenance. */
extern void guarded_note_lineage(Answer *answer, const Verdict *verdict);

extern void guarded_note_values(Answer *answer, const Reading *reading);

#endif
