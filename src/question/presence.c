/*
 * presence.c
 *		Whether a metric's rows can have a value, and whether they do.
 */
#include "postgres.h"

#include "nodes/parsenodes.h"

#include "question/parse.h"
#include "warehouse/execute.h"

/* Best is a plain count of the same rows, which also tells how common the value is. */
static Metric *
witness(const Parse *parse)
{
	foreach_ptr (Metric, metric, access_metrics(parse->asker))
	{
		if (metric_counts_rows(metric, linitial(parse->models)))
			return metric;
	}
	return linitial(parse->metrics);
}

static double
measure_weight(Asker *asker, const Metric *metric, const Route *route, const char *value)
{
	Doc *request = doc_object();
	Validation validation;
	const Doc *row;

	doc_set(request, "metrics", doc_from_strings(strings_append(NIL, metric->naming.name)));
	doc_set(request, "group_by", doc_from_strings(strings_append(NIL, route->name)));
	doc_set_string(doc_set(request, "filters", doc_object()), route->name, value);
	validation = request_validate(asker, request);
	if (validation.frame == NULL)
		return validation.decline == NULL ? 0 : 1;
	row = doc_at(warehouse_fetch(asker, compile_frame(asker, validation.frame, false), 1)->rows, 0);
	if (row == NULL)
		return 0;
	return metric_is_count(metric) && !doc_is_null(doc_at(row, 1))
			   ? Max(strtod(doc_at(row, 1)->text, NULL), 1)
			   : 1;
}

/*
 * 0 if none of the metrics' rows has the value; otherwise their number, or 1 if that is unknown.
 * It asks the warehouse once, and again when the value index changes.
 */
double
presence_weight(const Parse *parse, const Route *route, const char *value)
{
	Values *values = parse->question->lexicon->values;
	const Metric *metric;
	const double *known;
	char *key;
	double weight;
	MemoryContext caller;

	if (!parse->is_thorough || parse->metrics == NIL || route->fans_out || parse->decline != NULL)
		return 1;
	metric = witness(parse);
	key = psprintf("%s %s %s", metric->naming.name, route->name, value);
	known = wordmap_first(values->weights, key);
	if (known != NULL)
		return *known;
	weight = measure_weight(parse->asker, metric, route, value);
	caller = MemoryContextSwitchTo(values->context);
	wordmap_add(values->weights, pstrdup(key),
				memcpy(palloc(sizeof(double)), &weight, sizeof(double)));
	MemoryContextSwitchTo(caller);
	return weight;
}

static bool
refers_to(const Expression *expression, const Dimension *dimension)
{
	foreach_ptr (Reference, reference, expression->references)
	{
		if (string_equal(llast(string_split(reference->name, "__")), dimension->naming.name) ||
			(reference->kind == REFERENCE_COLUMN && string_equal(reference->name, dimension->expr)))
			return true;
	}
	return false;
}

/* Expression: the conditions on a dimension in a metric's filters, at any depth. */
static List *
conditions_on(const Metric *metric, const List *filters, const Dimension *dimension)
{
	List *found = NIL;

	foreach_ptr (const char, filter, list_concat_copy(metric->filters, filters))
	{
		foreach_ptr (Expression, conjunct, expression_conjuncts(expression_of_layer(filter)))
		{
			if (refers_to(conjunct, dimension))
				found = lappend(found, conjunct);
		}
	}
	foreach_ptr (MetricInput, input, metric->inputs)
		found = list_concat(found, conditions_on(input->metric, input->filters, dimension));
	return found;
}

bool
presence_is_filtered(const Parse *parse, const Dimension *dimension)
{
	foreach_ptr (Metric, metric, parse->metrics)
	{
		if (conditions_on(metric, NIL, dimension) != NIL)
			return true;
	}
	return false;
}

/* Understands a comparison with constants by =, <>, IN or NOT IN, and passes anything else. */
static bool
rejects(const Expression *condition, const char *value)
{
	const A_Expr *comparison = (A_Expr *) condition->tree;
	const char *operator;
	bool is_listed = false;

	if (!IsA(comparison, A_Expr) ||
		(comparison->kind != AEXPR_OP && comparison->kind != AEXPR_IN) ||
		comparison->lexpr == NULL ||
		(!IsA(comparison->lexpr, ParamRef) && !IsA(comparison->lexpr, ColumnRef)))
		return false;
	foreach_ptr (A_Const, constant,
				 IsA(comparison->rexpr, List) ? (List *) comparison->rexpr
											  : list_make1(comparison->rexpr))
	{
		if (!IsA(constant, A_Const) || constant->isnull || !IsA(&constant->val, String))
			return false;
		is_listed = is_listed || strcmp(strVal(&constant->val), value) == 0;
	}
	operator= strVal(llast(comparison->name));
	return strcmp(operator, is_listed ? "<>" : "=") == 0;
}

/* Whether some metric's own filter leaves the value out. */
bool
presence_is_excluded(const Parse *parse, const Dimension *dimension, const char *value)
{
	foreach_ptr (Metric, metric, parse->metrics)
	{
		foreach_ptr (Expression, condition, conditions_on(metric, NIL, dimension))
		{
			if (rejects(condition, value))
				return true;
		}
	}
	return false;
}
