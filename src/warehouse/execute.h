/*
 * execute.h
 *		Running statements on the warehouse: read-only, as the asker's warehouse role, within the
 *		time limit, and with settings that make results independent of the connection's.
 *
 * Trouble is raised.
 */
#ifndef METRIC_AGENT_EXECUTE_H
#define METRIC_AGENT_EXECUTE_H

#include "utils/tuplestore.h"

#include "common/identity.h"
#include "compile/compile.h"

typedef struct Rows
{
	List *names;	   /* the columns', as strings */
	List *types;	   /* their OIDs */
	Doc *rows;		   /* an array of arrays */
	const char *route; /* "local", "whole" or "wrapper" */
} Rows;

/* Takes on the role and the settings of a statement over these tables, until identity_restore. */
extern Identity warehouse_enter(const Asker *asker, const List *tables);

/* A result of any size, in its own types. */
typedef struct Spool
{
	Tuplestorestate *store;
	TupleDesc shape;
} Spool;

/* How SQL over these tables (TableName) should be written. */
extern Dialect warehouse_dialect(const Asker *asker, const List *tables);

/* Raises ERRCODE_METRIC_TOO_MANY_ROWS past max_rows, so a result is never silently cut. */
extern Rows *warehouse_fetch(Asker *asker, const Statement *statement, int max_rows);

/* Puts rows in the spool's store as they come, and sets its shape. Returns the route. */
extern const char *warehouse_spool(Asker *asker, const Statement *statement, Spool *spool);

/* A statement for SQL that the compiler did not write. Its tables must be schema-qualified. */
extern Statement *warehouse_statement(const Asker *asker, const char *sql);

/* Why a statement over foreign tables cannot be sent whole, as a phrase; else NULL. */
extern const char *warehouse_obstacle(Asker *asker, const Statement *statement);

/* The lines of EXPLAIN VERBOSE for the statement, from whichever server would plan it. */
extern List *warehouse_plan(Asker *asker, const Statement *statement);

/* A cell as a filter would spell it, or NULL: the padding of a character(n) is left off. */
extern const char *warehouse_cell_text(const Doc *cell, Oid type);

/* A cell that holds a date or a timestamp, which is in this zone unless it has an offset. */
extern TimestampTz warehouse_cell_instant(const Doc *cell, const char *zone);

/* The text of a cell that holds a date or a timestamp without zone. */
extern Timestamp warehouse_cell_time(const char *text);

#endif
