/*
 * where.c
 *		"where": SQL that an asker wrote. The guard reads it, and every name in it is checked here
 *		as a group-by's would be.
 */
#include "postgres.h"

#include "common/strings.h"
#include "request/validator.h"
#include "warehouse/values.h"

/* The conjuncts. They are needed early, since their names can decide which model is listed. */
List *
request_parse_where(Validator *v)
{
	List *conjuncts = NIL;

	foreach_ptr (const char, text, request_names(v, "where"))
	{
		const char *problem = NULL;
		Expression *expression = expression_parse(text, SOURCE_REQUEST, &problem);

		if (expression == NULL)
			problem_report(v, PROBLEM_BAD_WHERE, text, problem, NIL);
		else
			conjuncts = list_concat(conjuncts, expression_conjuncts(expression));
	}
	return conjuncts;
}

static void
read_bare_name(Validator *v, const char *name)
{
	Metric *metric = layer_metric(v->layer, name);
	Field *grouped = field_find(v->frame->group_by, name);
	List *names = NIL;

	if (grouped != NULL && strcmp(grouped->name, name) == 0)
		return;
	if (metric != NULL && !metric->is_private && access_sees_metric(v->asker, metric))
	{
		problem_report(v, PROBLEM_METRIC_IN_WHERE, name, NULL, NIL);
		return;
	}
	foreach_ptr (Field, field, v->frame->group_by)
		names = strings_append(names, field->name);
	problem_report(v, PROBLEM_NAME_IN_WHERE, name, NULL, names);
}

static bool
reaches_entity(Validator *v, Model *model, const char *name)
{
	Route *route = graph_group_route(v->layer, model, name);

	if (route == NULL || route->entity == NULL)
		return false;
	if (!access_sees_route(v->asker, route))
		request_forbid(v, name);
	reads_add_route(&v->frame->reads, route);
	return true;
}

static void
read_metric_filter(Validator *v, const Reference *reference)
{
	Metric *metric = request_metric(v, reference->name);
	bool is_valid;

	if (metric == NULL)
		return;
	is_valid = !metric_needs_time(metric);
	foreach_ptr (Metric, leaf, metric_leaves(metric))
		is_valid &= reaches_entity(v, leaf->measure.model, reference->group_by);
	foreach_ptr (Model, model, v->models)
		is_valid &= reaches_entity(v, model, llast(string_split(reference->group_by, "__")));
	if (!is_valid || (v->models == NIL && v->problems == NIL))
		problem_report(v, PROBLEM_BAD_METRIC_FILTER, reference->name, reference->group_by, NIL);
}

/* As in filters, naming a value outside the asker's rows must not pass for an empty result. */
static void
check_named_value(Validator *v, const NamedValue *named)
{
	const Reference *reference = named->reference;
	const Field *field = reference->kind == REFERENCE_COLUMN
							 ? field_find(v->frame->group_by, reference->name)
							 : request_field(v, reference->name, false);
	List *matches;

	if (field != NULL && field->grain == GRAIN_NONE && v->decline == NULL &&
		values_find(v->asker, field->route, named->text, &matches) == VALUE_FORBIDDEN)
		request_forbid(v, named->text);
}

static bool
has_row_filters(const Asker *asker)
{
	foreach_ptr (Policy, policy, asker->policies)
	{
		if (policy->rows != NULL)
			return true;
	}
	return false;
}

void
request_where(Validator *v, const List *expressions)
{
	foreach_ptr (Expression, expression, expressions)
	{
		foreach_ptr (Reference, reference, expression->references)
		{
			if (reference->kind == REFERENCE_COLUMN)
				read_bare_name(v, reference->name);
			else if (reference->kind == REFERENCE_METRIC)
				read_metric_filter(v, reference);
			else
				(void) request_field(v, reference->name, false);
		}
		foreach_ptr (NamedValue, named,
					 has_row_filters(v->asker) ? expression_named_values(expression) : NIL)
			check_named_value(v, named);
	}
	v->frame->where = list_copy(expressions);
}
