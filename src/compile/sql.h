/*
 * sql.h
 *		A statement as it is being written, and the pieces of SQL that every part of it uses.
 */
#ifndef METRIC_AGENT_SQL_H
#define METRIC_AGENT_SQL_H

#include "compile/compile.h"

/* Starts a new line inside a WITH query. */
#define SQL_BREAK "\n  "

typedef struct Build
{
	Asker *asker;
	const Clearance *clearance;
	Dialect dialect;
	List *queries;			   /* the WITH queries so far, as text */
	List *relations;		   /* their names */
	List *tables;			   /* TableName */
	List *rollups;			   /* StoredRollup */
	struct RollupTrial *trial; /* set while a node is being tried over a rollup */
} Build;

/* A local time. */
typedef struct TimeValue
{
	const char *sql;
	bool is_date; /* else a timestamp */
	Grain grain;  /* what it is known to be truncated to */
} TimeValue;

/* sql.c */
extern Build *build_create(Asker *asker, const Clearance *clearance, Dialect dialect);
extern const char *build_table(Build *build, TableName table);
extern const char *build_query(Build *build, const char *name, const char *sql);
extern Statement *build_statement(const Build *build, const char *sql);

extern const char *sql_new_name(List **taken, const char *wanted);
extern const char *sql_as(const char *value, const char *name);
extern const char *sql_column(const char *relation, const char *name);
extern const char *sql_literal(const char *text, Oid type);
extern const char *sql_all(const List *conditions);
extern const char *sql_any(const List *conditions);
extern const char *sql_where(const List *conditions, const char *line_break);
extern const char *sql_select(const List *columns, const char *from, int group_keys);
extern const char *sql_quotient(const char *dividend, const char *divisor);
extern const char *sql_test(const char *value, Oid type, const Test *test);

/* sql_time.c */
extern TimeValue time_from_column(const Build *build, const char *sql, Oid type);
extern TimeValue time_truncate(const Build *build, TimeValue time, Grain grain);
extern TimeValue time_add(TimeValue time, int count, Grain grain);
extern const char *time_as_timestamp(TimeValue time);
extern const char *time_extract(const Build *build, TimeValue time, DatePart part);
extern const char *time_literal(const Build *build, Timestamp time, Oid type);
extern const char *time_in_ranges(const Build *build, const char *sql, Oid type, Grain grain,
								  const List *ranges);
extern Oid time_type(TimeValue time);

#endif
