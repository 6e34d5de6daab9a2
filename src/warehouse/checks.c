/*
 * checks.c
 *		Finds what makes answers late, slow or out of step with the warehouse.
 */
#include "postgres.h"

#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "common/identity.h"
#include "compile/scan.h"
#include "warehouse/checks.h"
#include "warehouse/execute.h"
#include "warehouse/placement.h"
#include "warehouse/rollups.h"
#include "warehouse/settling.h"

typedef struct Trial
{
	Check *check;
	void *subject;
} Trial;

static void
try_settling(void *argument)
{
	const Trial *trial = argument;
	Settling *settling = linitial(settling_measure(trial->check->asker, trial->subject));

	if (settling->late_rows > 0)
		check_report(trial->check, SEVERITY_WARNING, settling->metric->naming.name,
					 INT64_FORMAT " of " INT64_FORMAT " rows came more than %d days after their "
								  "day, so periods pass as complete too soon. Raise settling_days "
								  "to %d.",
					 settling->late_rows, settling->rows, settling->declared_days,
					 settling->longest);
}

void
check_settling(Check *check)
{
	foreach_ptr (Metric, metric, check->layer->metrics)
	{
		if (metric->kind == METRIC_SIMPLE && metric->event_time != NULL &&
			!check_metric_is_broken(check, metric))
			check_attempt(check, metric->naming.name, try_settling, &(Trial){check, metric});
	}
}

static void
try_copy(void *argument)
{
	const Trial *trial = argument;
	Asker *asker = trial->check->asker;
	Dimension *copy = trial->subject;
	Route *original = graph_group_route(asker->layer, copy->model, copy->copy_of);
	Route key = {original->hops, original->model, .entity = ((Hop *) llast(original->hops))->to};
	Scan *scan = scan_open(asker, clearance_unrestricted(), copy->model);
	const char *own = scan_local_time(scan, graph_local_route(copy, NULL));
	const char *count;
	Statement *statement;

	scan_require(scan, psprintf("%s IS NOT NULL AND %s IS NOT NULL AND %s IS DISTINCT FROM %s", own,
								scan_value(scan, &key), own, scan_local_time(scan, original)));
	statement = scan_statement(scan, psprintf("SELECT count(*) %s", scan_from_where(scan)));
	count = doc_at(doc_at(warehouse_fetch(asker, statement, 1)->rows, 0), 0)->text;
	if (strcmp(count, "0") != 0)
		check_report(trial->check, SEVERITY_ERROR,
					 psprintf("%s.%s", copy->model->naming.name, copy->naming.name),
					 "It differs from %s in %s of its rows, which can lose their join. Correct "
					 "them, or remove copy_of.",
					 copy->copy_of, count);
}

void
check_copies(Check *check)
{
	foreach_ptr (Dimension, dimension, check->layer->dimensions)
	{
		if (dimension->copy_of != NULL && !list_member_ptr(check->broken, dimension) &&
			!list_member_ptr(check->broken, dimension->model))
			check_attempt(check, dimension->model->naming.name, try_copy,
						  &(Trial){check, dimension});
	}
}

/* NULL if the metric cannot be asked for in this way, which another check reports. */
static Statement *
monthly_statement(Asker *asker, const Metric *metric)
{
	Doc *request = doc_object();
	Frame *frame;

	doc_append(doc_set(request, "metrics", doc_array()), doc_string(metric->naming.name));
	doc_append(doc_set(request, "group_by", doc_array()), doc_string("metric_time__month"));
	frame = request_validate(asker, request).frame;
	if (frame == NULL)
	{
		doc_remove(request, "group_by");
		frame = request_validate(asker, request).frame;
	}
	return frame ? compile_frame(asker, frame, false) : NULL;
}

/* EXPLAIN names a foreign table in its own scan, or in a join's or an aggregate's relations. */
static bool
fetches_relation(const List *plan, Oid relation)
{
	char *name =
		psprintf("%s ", quote_qualified_identifier(get_namespace_name(get_rel_namespace(relation)),
												   get_rel_name(relation)));

	foreach_ptr (const char, line, plan)
	{
		if (strstr(line, name) != NULL &&
			(strstr(line, "Foreign Scan on ") != NULL ||
			 (strstr(line, "Relations: ") != NULL && strstr(line, "Aggregate on ") == NULL)))
			return true;
	}
	return false;
}

/* The plan names a view's tables and a table's shards, not the table itself. */
static bool
fetches_rows_of(const List *plan, TableName table)
{
	ListCell *cell;

	foreach (cell, plan ? relations_behind(table_name_oid(table)) : NIL)
	{
		if (fetches_relation(plan, lfirst_oid(cell)))
			return true;
	}
	return false;
}

static void
try_shipping(void *argument)
{
	const Trial *trial = argument;
	Asker *asker = trial->check->asker;
	Metric *metric = trial->subject;
	Identity previous = identity_assume(asker->role);
	Statement *statement;
	const char *obstacle;
	List *plan;

	identity_set("metric_agent.use_rollups", "off");
	statement = monthly_statement(asker, metric);
	identity_restore(previous);
	obstacle = statement ? warehouse_obstacle(asker, statement) : NULL;
	plan = obstacle ? warehouse_plan(asker, statement) : NIL;
	foreach_ptr (Metric, leaf, metric_leaves(metric))
	{
		if (!fetches_rows_of(plan, leaf->measure.model->table))
			continue;
		check_report(trial->check, SEVERITY_WARNING, metric->naming.name,
					 "It cannot be sent whole, since %s, and the wrapper fetches the rows of %s to "
					 "aggregate them here. Remove that cause, or declare a rollup.",
					 obstacle, table_name_sql(leaf->measure.model->table));
		return;
	}
	if (obstacle != NULL)
		check_report(trial->check, SEVERITY_NOTE, metric->naming.name,
					 "It cannot be sent whole, since %s, so it goes through the wrapper.",
					 obstacle);
}

void
check_shipping(Check *check)
{
	foreach_ptr (Metric, metric, check->layer->metrics)
	{
		if (!metric->is_private && !check_metric_is_broken(check, metric))
			check_attempt(check, metric->naming.name, try_shipping, &(Trial){check, metric});
	}
}

static void
try_rollup(void *argument)
{
	const Trial *trial = argument;
	Check *check = trial->check;
	const Rollup *rollup = trial->subject;
	const char *model = rollup->model->naming.name;
	Doc *state = rollup_state(rollup);
	int days;

	if (state == NULL || !rollup_is_current(check->asker, rollup, state))
	{
		check_report(check, SEVERITY_WARNING, rollup->name,
					 "Its table for \"%s\" is %s, so it is not used. Run metric_refresh().", model,
					 state ? "behind the layer or a feed" : "not built");
		return;
	}
	days = rollup_count_differences(check->asker, rollup, state);
	if (days > 0)
		check_report(check, SEVERITY_ERROR, rollup->name,
					 "Its table differs from \"%s\" on %d day%s: history has changed with no new "
					 "load. Run metric_refresh(rebuild => true).",
					 model, days, days == 1 ? "" : "s");
}

void
check_rollups(Check *check)
{
	foreach_ptr (Rollup, rollup, rollups_of_layer(check->layer))
		check_attempt(check, rollup->name, try_rollup, &(Trial){check, rollup});
}
