/*
 * rollups.h
 *		Rollups' tables: whether they are current, who may read them, and keeping them so.
 */
#ifndef METRIC_AGENT_ROLLUPS_H
#define METRIC_AGENT_ROLLUPS_H

#include "compile/rollup.h"

/* rollups.c */

/* Those of the rollups that are current and that the asker may read: StoredRollup, smallest first.
 */
extern List *rollups_usable(Asker *asker, const Clearance *clearance, const List *rollups);

/* A rollup's row of metric_agent.rollups, under the snapshot that its rows are read with; or NULL.
 */
extern Doc *rollup_state(const Rollup *rollup);
extern Doc *rollup_identity(const Rollup *rollup); /* that row's key */
extern TableName rollup_table(const Doc *state);

/* An object of the load time of each feed that the rollup reads. */
extern Doc *rollup_loads(Asker *asker, const Rollup *rollup);
extern bool rollup_is_current(Asker *asker, const Rollup *rollup, const Doc *state);

/* Whether a role reads just the rows, in all of the rollup's tables, that its builder did. */
extern bool rollup_has_rows_of(const Rollup *rollup, Oid role, Oid builder);

/* rollup_refresh.c */

/* Adds a row of object, action and detail to the report for each table. */
extern void rollups_refresh(Asker *asker, bool rebuild, Doc *report);

/* How many days of a stored rollup differ from what the warehouse has now. */
extern int rollup_count_differences(Asker *asker, const Rollup *rollup, const Doc *state);

/* rollup_propose.c: rows of a layer's entry, and the runs and milliseconds that it would save. */
extern Doc *rollups_propose(Asker *asker);

#endif
