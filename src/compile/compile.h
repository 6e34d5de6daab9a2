/*
 * compile.h
 *		From a frame to SQL. See README in this folder.
 */
#ifndef METRIC_AGENT_COMPILE_H
#define METRIC_AGENT_COMPILE_H

#include "request/frame.h"

typedef enum Dialect
{
	DIALECT_PLAIN,	/* for one PostgreSQL server that holds every table */
	DIALECT_WRAPPER /* shaped so that a foreign data wrapper can ship joins and aggregates */
} Dialect;

typedef struct Statement
{
	const char *sql;
	Dialect dialect;
	List *tables;  /* TableName: all that it reads */
	List *rollups; /* StoredRollup: those among them */

	/* Columns after the frame's own, from which caveats are drawn: their positions, or -1. */
	int places_column;	 /* rows that rank no lower than this; above the limit, a tie was cut */
	int snapshot_column; /* the day on which a balance was read */
} Statement;

/* With evidence, the statement may have the extra columns above. */
extern Statement *compile_frame(Asker *asker, const Frame *frame, bool with_evidence);

#endif
