/*
 * placement.h
 *		Where a statement's tables really are.
 */
#ifndef METRIC_AGENT_PLACEMENT_H
#define METRIC_AGENT_PLACEMENT_H

#include "foreign/foreign.h"

#include "access/access.h"

typedef struct Placement
{
	bool is_foreign; /* some rows come through a wrapper, perhaps under a view or a partition */
	UserMapping *mapping; /* set if a statement over these tables can be sent whole */
	const char *obstacle; /* else, if is_foreign, why not: a phrase */
} Placement;

extern Placement placement_of(const Asker *asker, const List *tables);

/* InvalidOid if there is no such table. Needs no privilege. */
extern Oid table_name_oid(TableName table);

/* The OIDs of a table and of all that it reads, as a view, or holds, as a parent. */
extern List *relations_behind(Oid table);

/* Whether a native policy or a view may go by something, such as a tenant's id in a setting. */
extern bool rows_vary_within_role(Oid table, Oid role);

/* The names of the columns that a table is partitioned by; NIL if it is not, or by expressions. */
extern List *table_partition_columns(TableName table);

/* InvalidOid stands for PUBLIC. */
extern bool has_own_mapping(Oid role, Oid server);

/* The schema-qualified RangeVars of a raw parse tree; the other ones name CTEs or local tables. */
extern List *qualified_range_vars(Node *tree);

/* NULL if the option is not set. */
extern DefElem *option_named(const List *options, const char *name);

/* Whether any of its rows come through a wrapper other than postgres_fdw. */
extern bool table_has_other_wrapper(TableName table);

#endif
