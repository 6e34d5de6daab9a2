/*
 * scan_internal.h
 *		Scans as the rest of the compiler sees them.
 */
#ifndef METRIC_AGENT_SCAN_INTERNAL_H
#define METRIC_AGENT_SCAN_INTERNAL_H

#include "compile/plan.h"

/* The alias of the relation that scan_of_parts() reads. */
#define PARTS "parts"

/* A model in a FROM clause. */
typedef struct Source
{
	Model *model;
	const char *alias;
	List *hops;			 /* from the scan's model */
	const char *key;	 /* null where an outer join found no row; NULL for the scan's own model */
	bool shows_all_rows; /* joined for a row filter, and so without its own */
	int join;			 /* its place in the scan's joins */
} Source;

/* SQL that stands in for something in one scan. */
typedef struct Binding
{
	const char *name;
	const char *sql;
} Binding;

struct Scan
{
	Build *build;
	Model *model;				/* NULL for time alone */
	Dimension *time;			/* what metric_time means on the model */
	List *aliases;				/* the names taken */
	struct RollupTrial *rollup; /* set if a rollup stands in for the model */
	Scan *rows;					/* set if totals of that scan's rows do */
	const char *from;
	List *sources;
	List *joins;
	List *conditions;
	List *fences;  /* row filters, which must be tested before anything that an asker wrote */
	List *lookups; /* Binding: spines and metrics already joined */
	List *fields;  /* Binding: fields that a relation already holds */
	List *clock;   /* TimeValue: metric_time at each depth of shift; NIL if it is the model's own */
	const List *own_times; /* ranges that the rows' own time is required to be in; or NIL */
	bool is_compared;	   /* the outermost shift is a comparison's */
	bool in_policy;		   /* reading for a row filter, which sees rows and columns as they are */
	bool lists_values;	   /* no metric, so no time at which to pick among versions of a row */
	bool keeps_unmatched;  /* joins are full */
};

/* scan.c */
extern Scan *scan_create(Build *build, Model *model, Dimension *time);
extern Scan *scan_over(Build *build, const Measure *measure, const char *from);
extern Scan *scan_of_parts(Scan *rows);
extern Scan *scan_nested(Scan *outer, Model *model);
extern Source *scan_source(Scan *scan, const List *hops);
extern bool scan_joins_all_rows(const Scan *scan, const List *hops);
extern const char *source_expression(Scan *scan, const Source *source, const char *layer_sql);
extern const char *scan_join(Scan *scan, const char *kind, const char *relation, const char *name);
extern void scan_join_on(Scan *scan, const char *condition);
extern TimeValue scan_time(Scan *scan, const Route *route);
extern TimeValue scan_own_time(Scan *scan);
extern void scan_require_own_time(Scan *scan, const List *ranges);
extern Oid route_type(const Route *route);
extern const char *scan_clauses(const Scan *scan, const char *line_break);
extern List *bindings_add(List *bindings, const char *name, const char *sql);
extern const char *bindings_find(const List *bindings, const char *name);

/* predicate.c */
extern const char *scan_field(Scan *scan, const Field *field);
extern List *scan_keys(Scan *scan, const List *keys);
extern const char *scan_filter(Scan *scan, const Filter *filter);
extern const char *scan_condition(Scan *scan, const Condition *condition);
extern const char *scan_time_in(Scan *scan, const Route *route, const List *ranges);
extern void scan_restrict(Scan *scan, const Scope *scope);

/* two_steps.c */
extern const char *aggregate_of_parts(const Measure *measure, const char *part,
									  const char *part_count, const char *filter);
extern const char *write_in_two_steps(Build *build, const Plan *plan, const PlanNode *node);

/* clock.c */
extern Scan *scan_for_node(Build *build, const PlanNode *node, const Plan *plan);
extern void scan_set_clock(Scan *scan, const PlanNode *node, const Plan *plan);
extern Scan *scan_for_spine(Build *build, const Plan *plan, const PlanNode *node, Grain grain);
extern List *clock_keys(Scan *scan, const Plan *plan, const PlanNode *node, const List *keys);
extern const char *write_clock(Build *build, const Plan *plan, const PlanNode *node, Grain grain);
extern void scan_join_clock(Scan *scan, const PlanNode *node, const char *clock, Grain grain,
							TimeValue row_time);
extern void scan_bound_source(Scan *scan, const PlanNode *node);
extern Grain clock_grain(const Plan *plan, const PlanNode *node);
extern Scope scope_on_time(const Scope *scope, Layer *layer, const Measure *measure, bool wanted);

/* spine.c */
extern const TimeSpine *spine_for_grain(const Layer *layer, Grain grain);
extern TimeValue spine_join(Scan *scan, const PlanNode *node, Grain grain);
extern const char *spine_last_time(Build *build, const Measure *measure);
extern const char *spine_label(Scan *scan, TimeValue time, const CustomGrain *grain);
extern void spine_require_covered(Scan *scan, TimeValue time, Grain grain);
extern TimeValue spine_move(Scan *scan, TimeValue time, TimeWindow window, bool forward,
							bool clamps);

#endif
