/*
 * rollup.h
 *		Rollups: tables of partial aggregates, by day and a few dimensions, that stand in
 *		for a model.
 */
#ifndef METRIC_AGENT_ROLLUP_H
#define METRIC_AGENT_ROLLUP_H

#include "compile/compile.h"
#include "layer/loader.h"

#define ROLLUP_DAY_COLUMN "day"

/* An aggregate over the rows that pass a metric's own filters. */
typedef struct Partial
{
	const Measure *measure;
	List *conditions;
	List *routes;		/* all that the conditions read */
	const char *column; /* its value; the suffixes below name its other columns */
} Partial;

#define PARTIAL_ROWS "_rows"   /* how many rows passed */
#define PARTIAL_COUNT "_count" /* for an average, the divisor */

/* One table. An entry of the layer makes one for each model and time that its metrics count on. */
typedef struct Rollup
{
	const char *name;
	Model *model;
	Dimension *time;
	List *keys;	   /* Route */
	List *columns; /* the keys' names, quoted */
	List *partials;
	List *models; /* all that it reads */
} Rollup;

/* A rollup as a statement reads it. */
typedef struct StoredRollup
{
	const Rollup *rollup;
	TableName table;
	int64 row_count;
} StoredRollup;

/* rollup_define.c */
extern const List *rollups_of_layer(Layer *layer);
extern void rollup_verify(Loader *loader, Layer *layer, const Doc *entry);

/* Why an entry of the layer's rollups could not be built, as sentences; NIL if it could. */
extern List *rollup_problems(Layer *layer, const Doc *entry);

/* rollup_write.c */

/* Every row of the table; or, given ranges, those of these days and of no day. */
extern Statement *rollup_statement(Asker *asker, const Rollup *rollup, const List *days);

/* The days that have rows with a load column at or after a time. */
extern Statement *rollup_changed_days(Asker *asker, const Rollup *rollup, const char *load_column,
									  const char *since);

#endif
