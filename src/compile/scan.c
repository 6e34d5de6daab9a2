/*
 * scan.c
 *		FROM clauses: a model, the joins that its reader needs, and the row filters and masks on
 *		each.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/builtins.h"

#include "common/errors.h"
#include "common/strings.h"
#include "compile/rollup_read.h"
#include "compile/scan_internal.h"
#include "request/field.h"
#include "warehouse/execute.h"

typedef struct ColumnContext
{
	const Scan *scan;
	const Source *source;
} ColumnContext;

List *
bindings_add(List *bindings, const char *name, const char *sql)
{
	Binding *binding = palloc(sizeof(Binding));

	*binding = (Binding){name, sql};
	return lappend(bindings, binding);
}

const char *
bindings_find(const List *bindings, const char *name)
{
	foreach_ptr (Binding, binding, bindings)
	{
		if (strcmp(binding->name, name) == 0)
			return binding->sql;
	}
	return NULL;
}

/* Initials, as people alias tables by hand. */
static const char *
new_alias(Scan *scan, const char *name)
{
	char *initials = palloc0(strlen(name) + 2);
	int length = 0;

	for (const char *c = name; *c != '\0'; c++)
	{
		if ((c == name || c[-1] == '_') && *c >= 'a' && *c <= 'z')
			initials[length++] = *c;
	}
	return sql_new_name(&scan->aliases, length > 0 ? initials : "t");
}

static Source *
add_source(Scan *scan, Model *model, const char *alias, List *hops)
{
	Source *source = palloc(sizeof(Source));

	*source = (Source){.model = model, .alias = alias, .hops = hops};
	scan->sources = lappend(scan->sources, source);
	return source;
}

/* A scan of something other than the measure's model, on which its time still means metric_time. */
Scan *
scan_over(Build *build, const Measure *measure, const char *from)
{
	Scan *scan = palloc(sizeof(Scan));

	*scan = (Scan){.build = build, .model = measure->model, .time = measure->time, .from = from};
	return scan;
}

static Scan *
start_scan_of_table(Build *build, Model *model, Dimension *time, const List *aliases,
					TableName table)
{
	Scan *scan = scan_over(build, &(Measure){.model = model, .time = time}, NULL);
	Source *source;

	scan->aliases = list_copy(aliases);
	source = add_source(scan, model, new_alias(scan, model->naming.name), NIL);
	scan->from = psprintf("%s %s", build_table(build, table), source->alias);
	return scan;
}

static Scan *
start_scan(Build *build, Model *model, Dimension *time, const List *aliases)
{
	return start_scan_of_table(build, model, time, aliases, model->table);
}

/* The test that a row of the scan's own model is the asker's to read; NULL if all are. */
static const char *
row_filter(Scan *scan)
{
	Build *build = scan->build;
	List *alternatives;
	List *conditions = NIL;

	if (!clearance_row_filters(build->asker, build->clearance, scan->model, &alternatives))
		return NULL;
	scan->in_policy = true;
	foreach_ptr (Doc, alternative, alternatives)
	{
		List *tests = NIL;

		foreach_ptr (Filter, filter, filters_of_policy(build->asker, scan->model, alternative))
			tests = strings_append(tests, scan_filter(scan, filter));
		conditions = strings_append(conditions, sql_all(tests));
	}
	scan->in_policy = false;
	return sql_any(conditions);
}

static void
require_row_filter(Scan *scan)
{
	const char *filter = row_filter(scan);

	scan_require(scan, filter);
	if (filter != NULL)
		scan->fences = strings_append(scan->fences, filter);
}

Scan *
scan_create(Build *build, Model *model, Dimension *time)
{
	const StoredRollup *stored = build->trial ? build->trial->stored : NULL;
	bool is_rolled_up = stored && stored->rollup->model == model && stored->rollup->time == time;
	Scan *scan =
		start_scan_of_table(build, model, time, NIL, is_rolled_up ? stored->table : model->table);

	scan->rollup = is_rolled_up ? build->trial : NULL;
	require_row_filter(scan);
	return scan;
}

/*
 * A scan of partial totals of another's rows, which has applied the row filter. They keep the names
 * of the columns that they are grouped by, so they join as the model does. The caller sets "from".
 */
Scan *
scan_of_parts(Scan *rows)
{
	Scan *scan =
		scan_over(rows->build, &(Measure){.model = rows->model, .time = rows->time}, PARTS);

	scan->rows = rows;
	(void) add_source(scan, rows->model, sql_new_name(&scan->aliases, PARTS), NIL);
	return scan;
}

/* For a subquery that may refer to the outer scan. */
Scan *
scan_nested(Scan *outer, Model *model)
{
	Scan *scan = start_scan(outer->build, model, model->default_time, outer->aliases);

	scan->in_policy = outer->in_policy;
	if (!scan->in_policy)
		require_row_filter(scan);
	return scan;
}

Scan *
scan_open(Asker *asker, const Clearance *clearance, Model *model)
{
	Dialect dialect = warehouse_dialect(asker, list_make1(&model->table));

	return scan_create(build_create(asker, clearance, dialect), model, model->default_time);
}

static const char *
write_column(const Reference *reference, void *argument)
{
	const ColumnContext *context = argument;
	TableName table = context->source->model->table;
	const char *name = quote_identifier(reference->name);

	if (!context->scan->in_policy &&
		clearance_masks(context->scan->build->clearance, table, reference->name))
		return psprintf("NULL::%s", format_type_be_qualified(expression_type(table, name)));
	return sql_column(context->source->alias, name);
}

const char *
source_expression(Scan *scan, const Source *source, const char *layer_sql)
{
	const Expression *expression = expression_of_layer(layer_sql);
	ColumnContext context = {scan, source};
	const char *sql = expression_write(expression, DIVISION_EXACT, write_column, &context);

	if (scan->rollup != NULL)
		return rollup_miss(scan);

	/* An ELSE or a COALESCE would otherwise make up a value for a row that matched nothing. */
	if (source->key != NULL && expression_bare_column(expression) == NULL)
		return psprintf("CASE WHEN %s IS NOT NULL THEN %s END", source->key, sql);
	return sql;
}

Oid
route_type(const Route *route)
{
	return expression_type(route->model->table,
						   route->dimension ? route->dimension->expr : route->entity->expr);
}

static TimeValue
source_time(Scan *scan, const Source *source, const Dimension *dimension)
{
	return time_from_column(scan->build, source_expression(scan, source, dimension->expr),
							expression_type(source->model->table, dimension->expr));
}

static const char *
declared_time(Scan *scan, const Source *source, const Dimension *dimension)
{
	return time_truncate(scan->build, source_time(scan, source, dimension), dimension->grain).sql;
}

static const char *
validity_condition(Scan *scan, const Source *target)
{
	const char *time;
	const char *end;

	if (scan->time == NULL)
		ereport(ERROR,
				(errcode(ERRCODE_METRIC_INVALID_LAYER),
				 errmsg("cannot join \"%s\" to \"%s\"", scan->model->naming.name,
						target->model->naming.name),
				 errdetail("The second has a validity window, and the first has no time to pick a "
						   "version by."),
				 errhint("Give \"%s\" an agg_time_dimension.", scan->model->naming.name)));
	time = declared_time(scan, linitial(scan->sources), scan->time);
	end = declared_time(scan, target, target->model->valid_to);
	return psprintf("%s >= %s AND (%s < %s OR %s IS NULL)", time,
					declared_time(scan, target, target->model->valid_from), time, end, end);
}

static const char *
partition_value(Scan *scan, const Source *source, const Dimension *dimension)
{
	return dimension->grain == GRAIN_NONE ? source_expression(scan, source, dimension->expr)
										  : declared_time(scan, source, dimension);
}

/* Matches the nearest model on the way that is partitioned alike; NULL if there is none. */
static const char *
partition_condition(Scan *scan, const Source *target, const Dimension *partition)
{
	for (int depth = list_length(target->hops) - 1; depth >= 0; depth--)
	{
		Source *source = scan_source(scan, list_truncate(list_copy(target->hops), depth));
		Dimension *twin = model_dimension(source->model, partition->naming.name);

		if (twin != NULL && twin->is_partition)
			return psprintf("%s = %s", partition_value(scan, target, partition),
							partition_value(scan, source, twin));
	}
	return NULL;
}

static List *
join_conditions(Scan *scan, const Source *parent, const Source *target, const Hop *hop)
{
	List *conditions =
		list_make1(psprintf("%s = %s", source_expression(scan, target, hop->to->expr),
							source_expression(scan, parent, hop->from->expr)));

	foreach_ptr (Dimension, dimension, target->model->dimensions)
	{
		const char *match =
			dimension->is_partition ? partition_condition(scan, target, dimension) : NULL;

		if (match != NULL)
			conditions = strings_append(conditions, match);
	}
	if (target->model->valid_from != NULL && !hop->fans_out && !scan->lists_values)
		conditions = strings_append(conditions, validity_condition(scan, target));
	return conditions;
}

static bool
hops_lead(const List *prefix, const List *hops)
{
	foreach_ptr (Hop, hop, prefix)
	{
		int index = foreach_current_index(hop);

		if (index >= list_length(hops) || ((Hop *) list_nth(hops, index))->to != hop->to)
			return false;
	}
	return true;
}

/* If the rows' time is a copy of this source's, the warehouse can skip the rest of that too. */
static void
bound_original_time(Scan *scan, const Source *source)
{
	const char *name = scan->own_times ? scan->time->copy_of : NULL;
	Route *original = name ? graph_group_route(scan->build->asker->layer, scan->model, name) : NULL;
	ListCell *join;

	if (original == NULL || scan->keeps_unmatched || !hops_lead(source->hops, original->hops) ||
		list_length(source->hops) != list_length(original->hops))
		return;
	join = list_nth_cell(scan->joins, source->join);
	lfirst(join) = psprintf(
		"%s" SQL_BREAK "  AND %s", (char *) lfirst(join),
		time_in_ranges(scan->build, source_expression(scan, source, original->dimension->expr),
					   route_type(original), scan->time->grain, scan->own_times));
}

void
scan_require_own_time(Scan *scan, const List *ranges)
{
	if (ranges_are_all(ranges))
		return;
	if (scan->rows != NULL)
		scan = scan->rows;
	scan_require(scan, scan_time_in(scan, graph_local_route(scan->time, NULL), ranges));
	scan->own_times = ranges;
	foreach_ptr (Source, source, scan->sources)
		bound_original_time(scan, source);
}

/* The filter goes in the join's condition, so a hidden row looks like a missing one. */
static Source *
join_source(Scan *scan, const Source *parent, Hop *hop)
{
	Scan *inner =
		start_scan(scan->build, hop->to->model, hop->to->model->default_time, scan->aliases);
	const char *filter = scan->in_policy ? NULL : row_filter(inner);
	const char *relation = inner->from;
	Source *target = add_source(scan, inner->model, ((Source *) linitial(inner->sources))->alias,
								lappend(list_copy(parent->hops), hop));
	List *conditions = join_conditions(scan, parent, target, hop);

	scan->aliases = inner->aliases;
	target->key = source_expression(scan, target, hop->to->expr);
	target->shows_all_rows = filter == NULL;
	if (filter != NULL)
	{
		conditions = strings_append(conditions, filter);
		scan->fences = lappend(scan->fences, psprintf("(%s IS NULL OR %s)", target->key, filter));
	}
	if (inner->joins != NIL)
		relation = psprintf("(%s %s)", relation, strings_join(inner->joins, " "));
	scan->joins =
		lappend(scan->joins, psprintf("%s JOIN %s ON %s", scan->keeps_unmatched ? "FULL" : "LEFT",
									  relation, sql_all(conditions)));
	target->join = list_length(scan->joins) - 1;
	bound_original_time(scan, target);
	return target;
}

/*
 * Whether every row that an unfiltered join can bring is the asker's anyway: its model is open, or
 * the scan's own row filter is the same one, read across this very join.
 */
static bool
needs_no_row_filter(const Scan *scan, const Source *source)
{
	Build *build = scan->build;
	List *theirs;
	List *ours;

	if (!clearance_row_filters(build->asker, build->clearance, source->model, &theirs))
		return true;
	if (!clearance_row_filters(build->asker, build->clearance, scan->model, &ours) ||
		list_length(ours) != 1 || list_length(theirs) != 1 ||
		!doc_equal(linitial(ours), linitial(theirs)))
		return false;
	foreach_doc (filter, linitial(ours))
	{
		Route *route = graph_group_route(build->asker->layer, scan->model, filter->key);
		Route *own = graph_group_route(build->asker->layer, source->model, filter->key);

		if (route == NULL || own == NULL || !hops_lead(source->hops, route->hops) ||
			own->hops != NIL || list_length(source->hops) != list_length(route->hops))
			return false;
	}
	return true;
}

/* Whether the joins along some hops would need no row filter. */
bool
scan_joins_all_rows(const Scan *scan, const List *hops)
{
	foreach_ptr (Hop, hop, hops)
	{
		Source source = {.model = hop->to->model,
						 .hops = list_truncate(list_copy(hops), foreach_current_index(hop) + 1)};

		if (!needs_no_row_filter(scan, &source))
			return false;
	}
	return true;
}

static Source *
find_source(const Scan *scan, const List *hops, int depth)
{
	foreach_ptr (Source, source, scan->sources)
	{
		if (list_length(source->hops) == depth && hops_lead(source->hops, hops) &&
			(scan->in_policy || !source->shows_all_rows || needs_no_row_filter(scan, source)))
			return source;
	}
	return NULL;
}

/* The source at the end of some hops, joined if it is not yet. */
Source *
scan_source(Scan *scan, const List *hops)
{
	Source *source = linitial(scan->sources);

	check_stack_depth();
	foreach_ptr (Hop, hop, hops)
	{
		Source *next = find_source(scan, hops, foreach_current_index(hop) + 1);

		source = next ? next : join_source(scan, source, hop);
	}
	return source;
}

/* Joins something that is not a model, and returns its alias; scan_join_on completes the join. */
const char *
scan_join(Scan *scan, const char *kind, const char *relation, const char *name)
{
	const char *alias = new_alias(scan, name);

	if (scan->from == NULL)
		scan->from = psprintf("%s %s", relation, alias);
	else
		scan->joins = lappend(scan->joins, psprintf("%s %s %s", kind, relation, alias));
	return alias;
}

void
scan_join_on(Scan *scan, const char *condition)
{
	llast(scan->joins) = psprintf("%s ON %s", (char *) llast(scan->joins), condition);
}

const char *
scan_expression(Scan *scan, const char *layer_sql)
{
	return source_expression(scan, linitial(scan->sources), layer_sql);
}

const char *
scan_value(Scan *scan, const Route *route)
{
	if (scan->rollup != NULL)
		return rollup_value(scan, route);
	return source_expression(scan, scan_source(scan, route->hops),
							 route->dimension ? route->dimension->expr : route->entity->expr);
}

TimeValue
scan_time(Scan *scan, const Route *route)
{
	TimeValue time = scan->rollup
						 ? (TimeValue){rollup_value(scan, route), true, GRAIN_DAY}
						 : source_time(scan, scan_source(scan, route->hops), route->dimension);

	/* Coarser buckets need no first truncation, but days and shifts must start from its result. */
	if (route->dimension->grain > GRAIN_DAY)
		return time_truncate(scan->build, time, route->dimension->grain);
	return time;
}

TimeValue
scan_own_time(Scan *scan)
{
	return scan_time(scan, graph_local_route(scan->time, NULL));
}

const char *
scan_local_time(Scan *scan, const Route *route)
{
	return scan_time(scan, route).sql;
}

void
scan_require(Scan *scan, const char *condition)
{
	if (condition != NULL)
		scan->conditions = strings_append_unique(scan->conditions, condition);
}

const char *
scan_clauses(const Scan *scan, const char *line_break)
{
	List *clauses = lcons(psprintf("FROM %s", scan->from), list_copy(scan->joins));

	return psprintf("%s%s", strings_join(clauses, line_break),
					sql_where(scan->conditions, line_break));
}

char *
scan_from_where(Scan *scan)
{
	return unconstify(char *, scan_clauses(scan, "\n"));
}

Statement *
scan_statement(Scan *scan, const char *sql)
{
	Statement *statement = build_statement(scan->build, sql);

	statement->dialect = warehouse_dialect(scan->build->asker, statement->tables);
	return statement;
}
