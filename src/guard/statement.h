/*
 * statement.h
 *		The guard for whole statements that the compiler did not write.
 *
 * A statement is parsed and analysed by PostgreSQL, checked on both trees, and written back from
 * the analysed one with each restricted table behind a fence. The text that came in never runs.
 */
#ifndef METRIC_AGENT_STATEMENT_H
#define METRIC_AGENT_STATEMENT_H

#include "guard/statement_tables.h"
#include "question/question.h"

typedef enum Scrutiny
{
	SCRUTINY_SAFETY,   /* it can do no harm, and reads only what the role may */
	SCRUTINY_SOUNDNESS /* also required filters, joins and arithmetic */
} Scrutiny;

/* The value of a $n. */
typedef struct Argument
{
	Oid type;
	const char *text; /* NULL for SQL's null */
} Argument;

typedef struct GuardRequest
{
	Asker *asker;
	const char *sql;
	List *arguments;
	Scrutiny scrutiny;
	Author author;	   /* a model's SQL is also held to the limits on estimates */
	List *tables;	   /* OpenTable: all that it may read */
	List *uninspected; /* those of them that it may not read yet */

	/* If set, the statement must also say what this question asks, and nothing else. */
	struct Wording *wording;
} GuardRequest;

typedef struct Verdict
{
	List *problems; /* NIL if it is accepted; only then is the rest set */
	Statement *statement;
	List *tables;  /* ListedTable: those that it reads */
	List *undated; /* those whose own time column it does not read */
	Clearance *clearance;
	List *joins;			   /* Link */
	struct Analysis *analysis; /* the guard's own */
} Verdict;

typedef struct Link
{
	const char *from; /* each a table and its column */
	const char *to;
	const Relationship *declared; /* or NULL */
	bool is_governed;			  /* it joins on an entity of two semantic models */
} Link;

extern Verdict statement_guard(const GuardRequest *request);

typedef struct RawNames
{
	List *relations; /* RangeVar */
	List *columns;
	List *aliases;
	Bitmapset *parameters;
} RawNames;

/* What can be checked with no table at hand: NULL, or the first problem. */
extern Problem *statement_check_text(const char *sql, RawNames *names);

/*
 * An accepted statement with the question's period and single values as $n, and no fence.
 * Their declarations, as a block has them, are added to the array. *fixed gets the StatedValues
 * that stay as they are.
 */
extern char *statement_parameterize(const Verdict *verdict, Doc *parameters, List **fixed);

#endif
