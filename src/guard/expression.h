/*
 * expression.h
 *		Single SQL expressions, from the layer or a request, with MetricFlow's templates.
 *
 * An expression is read by PostgreSQL's parser and written back from the tree, so what runs is
 * exactly what was checked. Subqueries, aggregates and window functions are never allowed.
 */
#ifndef METRIC_AGENT_EXPRESSION_H
#define METRIC_AGENT_EXPRESSION_H

#include "nodes/nodes.h"

#include "layer/layer.h"

typedef enum ReferenceKind
{
	REFERENCE_COLUMN, /* a plain identifier */
	REFERENCE_DIMENSION,
	REFERENCE_TIME_DIMENSION,
	REFERENCE_ENTITY,
	REFERENCE_METRIC
} ReferenceKind;

typedef struct Reference
{
	ReferenceKind kind;

	/*
	 * A column's or a metric's name. For the other templates, the name that a request would use,
	 * with entity_path and any grain or date part folded in: a__b__c, metric_time__month,
	 * metric_time__extract_dow (a date part replaces the grain).
	 */
	const char *name;
	const char *group_by; /* Metric()'s one entity */
	bool descending;	  /* in a saved query's order_by */
} Reference;

typedef enum ExpressionSource
{
	SOURCE_LAYER,  /* written by an owner: any built-in function that only computes a value */
	SOURCE_REQUEST /* written by an asker: listed functions and types only */
} ExpressionSource;

typedef struct Expression
{
	Node *tree;
	List *references; /* Reference, in order of appearance */
	List *templates; /* the guard's own: the Reference that each parameter in the tree stands for */
} Expression;

/* Returns the SQL that stands for a reference; it is used as is, so it must bind as one term. */
typedef const char *(*ReferenceWriter)(const Reference *reference, void *context);

typedef enum DivisionStyle
{
	DIVISION_AS_WRITTEN,
	DIVISION_EXACT /* never truncates integers, and gives NULL for a zero divisor */
} DivisionStyle;

/* On bad input gives NULL, and in *problem a sentence that names the cause and the remedy. */
extern Expression *expression_parse(const char *text, ExpressionSource source,
									const char **problem);

/* For the loaded layer's SQL, where a problem is an error. The result is shared: read only. */
extern const Expression *expression_of_layer(const char *text);

/* The operands of a top-level AND, each with its own references; or else the expression alone. */
extern List *expression_conjuncts(const Expression *expression);

/* The SQL, in parentheses unless it binds as one term, and with no more of them than it needs. */
extern char *expression_write(const Expression *expression, DivisionStyle division,
							  ReferenceWriter writer, void *context);

/* A constant that a name is tested for equality with, by = or IN. */
typedef struct NamedValue
{
	const Reference *reference; /* never a Metric() */
	const char *text;
} NamedValue;

extern List *expression_named_values(const Expression *expression);

/* The column's name if the expression is nothing but a column, else NULL. */
extern const char *expression_bare_column(const Expression *expression);

/*
 * The base type of the layer's SQL over a table's columns. Needs no privilege on the table; raises
 * the usual errors if it or a column is missing.
 */
extern Oid expression_type(TableName table, const char *text);

/* A bare template call, as saved queries write them. On bad input, as expression_parse. */
extern Reference *template_parse_call(const char *text, const char **problem);

#endif
