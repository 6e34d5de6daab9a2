/*
 * statement_tree.h
 *		What the parts of the statement guard know about one statement.
 */
#ifndef METRIC_AGENT_STATEMENT_TREE_H
#define METRIC_AGENT_STATEMENT_TREE_H

#include "nodes/parsenodes.h"

#include "guard/statement.h"

typedef struct Scope Scope;

/* One mention of a table. */
typedef struct TableRead
{
	OpenTable *table;
	Scope *scope;
	RangeTblEntry *entry;
	List *columns; /* ColumnRead, one for each column used, so that they compare by address */
} TableRead;

typedef struct ColumnRead
{
	TableRead *read;
	OpenColumn *column;
	bool is_joined;
	bool is_required; /* a required filter tests it */
	bool has_reason;  /* some check has found why the question needs it */
} ColumnRead;

/* One SELECT. A WITH query has a scope for each place that refers to it. */
struct Scope
{
	Query *query;
	Scope *parent;	   /* where its outer references lead */
	Scope *consumer;   /* the scope that has it in FROM, or NULL */
	TableRead **reads; /* by range table index */
	Scope **children;  /* likewise */
};

typedef enum Effect
{
	EFFECT_RESTRICTS, /* WHERE, HAVING, or an inner join */
	EFFECT_MATCHES,	  /* an outer join, which keeps the other side's rows anyway */
	EFFECT_SELECTS	  /* FILTER or CASE */
} Effect;

/* One operand of a top-level AND. */
typedef struct Condition
{
	Scope *scope;
	Node *test;
	Effect effect;
	Bitmapset *optional; /* for an outer join, the range table indexes that it can leave null */
	ColumnRead *column;	 /* set if the test reads one column and nothing else */
	bool is_link;		 /* it equates two tables' columns */
	bool has_reason;	 /* the question or a required filter calls for it */
} Condition;

/* A call of an aggregate, as such or over a window. */
typedef struct Total
{
	Scope *scope;
	const char *function;
	List *arguments; /* expressions; NIL for count(*) */
	bool is_distinct;
	bool counts_repeats;
	bool is_window;
} Total;

/* An expression, and the scope that its Vars belong to. */
typedef struct Bound
{
	Scope *scope;
	Node *expression;
} Bound;

typedef struct Analysis
{
	const GuardRequest *request;
	RawNames names;
	Query *query;
	List *scopes; /* the outermost first */
	List *reads;
	List *conditions;
	List *totals;
	List *expressions; /* Bound: every operator, function call and test */
	List *links;
	List *period_conditions; /* those found to apply the question's period */
	List *row_mentions;		 /* Mention: what is counted, or averaged over */
	List *problems;
	int steps;
} Analysis;

/* statement.c. The text is for the model that wrote the SQL, so it says what to write instead. */
extern void guard_refuse(Analysis *analysis, const char *code, const char *format, ...)
	pg_attribute_printf(3, 4);
extern Query *guard_analyze_own(const char *sql); /* SQL that the extension put together */
extern char *guard_write(Query *query);

/* statement_raw.c. Raises for what is refused; guard_code_of then gives the problem's code. */
extern RawStmt *raw_parse_checked(const char *sql, RawNames *names);
extern const char *guard_code_of(const ErrorData *error);

/* statement_survey.c */
extern void tree_survey(Analysis *analysis);

/* statement_tree.c */
extern Scope *tree_scope_above(Scope *scope, Index levels);
extern Bound *tree_bind(Scope *scope, void *expression);
extern void tree_take_step(Analysis *analysis); /* raises once there have been too many */
extern Node *tree_bare(Node *expression);		/* without casts that change no value */
extern List *tree_sources(Analysis *analysis, Scope *scope, const Var *var, ColumnRead **column);
extern ColumnRead *tree_column(Analysis *analysis, Scope *scope, Node *expression);
extern List *tree_columns(Analysis *analysis, Scope *scope, Node *expression);
extern bool tree_is_totalled(Analysis *analysis, Scope *scope, Node *expression);
extern bool tree_is_numeric(const Node *expression);
extern bool tree_is_integer(const Node *expression);
extern List *tree_vars(Node *expression); /* outside subqueries */
extern List *tree_terms(Node *expression);
extern Node *tree_with_column(Node *test, Node *column); /* with each Var replaced */
extern List *tree_constants(Node *test);				 /* those that it compares something with */
extern const char *tree_operator(const Node *node); /* its name, or NULL if it is no operator */
extern bool tree_limits_own_rows(const Condition *condition); /* of its one column's table */
extern bool tree_feeds(const Scope *scope, const Scope *consumer);

/* statement_joins.c */
extern void joins_check(Analysis *analysis);
extern List *joins_roots(Analysis *analysis, Scope *scope); /* range table indexes */

/* statement_sound.c */
extern void soundness_check(Analysis *analysis);

/* statement_stated.c */
extern void stated_check(Analysis *analysis);
extern bool stated_applies(const Analysis *analysis, ColumnRead *column, const List *values,
						   bool is_negated);

/* statement_meaning.c */
extern void meaning_check(Analysis *analysis);

/* statement_totals.c */
extern void totals_check(Analysis *analysis);
extern bool total_says_how_many(const Total *total);

/* statement_numbers.c */
extern void numbers_check(Analysis *analysis);

/* statement_shape.c */
extern void shape_check(Analysis *analysis);

/* statement_fence.c */
extern Clearance *fence_clearance(Analysis *analysis); /* NULL if no one policy allows it all */
extern Query *fence_tables(Analysis *analysis, Query *query, const Clearance *clearance);

#endif
