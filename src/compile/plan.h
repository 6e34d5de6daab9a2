/*
 * plan.h
 *		What must be aggregated, over which rows, and how the results combine. See README.
 */
#ifndef METRIC_AGENT_PLAN_H
#define METRIC_AGENT_PLAN_H

#include "compile/scan.h"
#include "compile/sql.h"

/* The columns that a node has besides its keys and slots. */
#define GROUP_SIZE_COLUMN "group_size"
#define READ_ON_COLUMN "read_on"

typedef struct Key
{
	Field *field;
	const char *column;
	bool is_inner; /* a time within the output's buckets, which a later step reduces */
} Key;

/* One step back from the time that a row shows to the time that it reads. */
typedef struct Shift
{
	TimeWindow window; /* or else */
	Grain to_grain;
	bool is_comparison;
} Shift;

/* One conjunct of a request's "where" or of a filter in the layer. */
typedef struct Condition
{
	const Expression *expression;
	const char *origin; /* the layer's text, or NULL if it is the request's */
	int conjunct;
	int depth; /* how many shifts lie between the output and the time that it tests */
	Grain default_grain;
} Condition;

/* What a request, and the metrics on the way down, ask of an aggregate. */
typedef struct Scope
{
	List *keys;
	List *filters;
	List *conditions;
	List *period; /* on the output's time */
	List *shifts; /* outermost first */
	bool closing;
} Scope;

typedef enum PlanNodeKind
{
	NODE_SIMPLE,
	NODE_SEMI_ADDITIVE,
	NODE_CUMULATIVE,
	NODE_CONVERSION
} PlanNodeKind;

/* One aggregate that a node computes. */
typedef struct Slot
{
	const Measure *measure;
	List *conditions;
	const char *column;
	const char *filler; /* its value on the rows that a time spine adds, or NULL */
} Slot;

/* One relation with a row per group. Only simple nodes have more than one slot. */
typedef struct PlanNode
{
	PlanNodeKind kind;
	Scope scope;		  /* its conditions are those that all of the slots have */
	const Metric *metric; /* the first that it was planned for */
	const Measure *rows;  /* whose model is grouped and filtered, and on what time */
	bool fills_time_spine;
	List *slots;
} PlanNode;

/* A metric's value: a slot, or else a calculation on its inputs' formulas. */
typedef struct Formula
{
	const Metric *metric;
	Slot *slot;
	const char *fill_nulls_with;
	List *inputs;
} Formula;

typedef struct Plan
{
	Layer *layer;
	List *keys;
	List *nodes;
	List *columns; /* the names taken */
	int formulas;
	const char *counted_entity; /* nodes count it per group, for min_group; or NULL */
} Plan;

/* plan.c */
extern Plan *plan_create(Layer *layer, const List *fields);
extern Scope plan_scope(const Plan *plan, const Frame *frame);
extern Formula *plan_metric(Plan *plan, const Metric *metric, Scope scope);
extern Formula *plan_slot(Plan *plan, PlanNode wanted, const Metric *simple,
						  const List *conditions);
extern Scope scope_filtered(Scope scope, const List *filters, const Metric *metric);
extern Scope scope_shifted(Scope scope, Shift shift);
extern bool conditions_contain(const List *conditions, const Condition *condition);
extern bool condition_is_on_time(const Condition *condition, Layer *layer, const Measure *measure,
								 bool *only);
extern List *node_time_keys(const Plan *plan, const PlanNode *node);
extern bool node_names_its_day(const PlanNode *node);

/* One file per kind of metric. A writer adds WITH queries, and returns the name of the last. */
extern Formula *plan_simple(Plan *plan, const Metric *metric, Scope scope);
extern Formula *plan_derived(Plan *plan, const Metric *metric, Scope scope);
extern Formula *plan_cumulative(Plan *plan, const Metric *metric, Scope scope);
extern Formula *plan_conversion(Plan *plan, const Metric *metric, Scope scope);
extern const char *write_simple(Build *build, const Plan *plan, const PlanNode *node);
extern const char *write_semi_additive(Build *build, const Plan *plan, const PlanNode *node);
extern const char *write_cumulative(Build *build, const Plan *plan, const PlanNode *node);
extern const char *write_conversion(Build *build, const Plan *plan, const PlanNode *node);
extern const char *formula_sql(const Formula *formula);
extern List *formula_slots(const Formula *formula);

/* simple.c */
extern const char *aggregate_sql(const Measure *measure, const char *argument, const char *filter,
								 bool is_grouped);
extern const char *aggregate_argument(Scan *scan, const Measure *measure);
extern const char *counted_value(Scan *scan, const Plan *plan);
extern const char *group_size_sql(const char *entity, const char *filter);
extern List *aggregate_columns(Scan *scan, const Plan *plan, const PlanNode *node);
extern const char *node_name(const PlanNode *node);

/* merge.c */
extern const char *write_plan(Build *build, const Plan *plan);
extern List *node_value_columns(const Plan *plan, const PlanNode *node);
extern bool plan_names_a_day(const Plan *plan);

/* fill.c */
extern const char *fill_time_spine(Build *build, const Plan *plan, const PlanNode *node,
								   const char *relation);

/* analysis.c and listing.c */
extern Statement *write_metrics(Build *build, const Frame *frame, bool with_evidence);
extern Statement *write_listing(Build *build, const Frame *frame);

#endif
