/*
 * layer.c
 *		Look-ups in a layer, and what follows from a metric's definition alone.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "nodes/parsenodes.h"
#include "utils/builtins.h"

#include "common/strings.h"
#include "guard/expression.h"
#include "layer/layer.h"

static const char *const kind_names[] = {[METRIC_SIMPLE] = "simple",
										 [METRIC_RATIO] = "ratio",
										 [METRIC_DERIVED] = "derived",
										 [METRIC_CUMULATIVE] = "cumulative",
										 [METRIC_CONVERSION] = "conversion"};

static const char *const aggregation_names[] = {
	[AGG_OF_SUM] = "sum",		  [AGG_OF_SUM_BOOLEAN] = "sum_boolean",
	[AGG_OF_COUNT] = "count",	  [AGG_OF_COUNT_DISTINCT] = "count_distinct",
	[AGG_OF_AVERAGE] = "average", [AGG_OF_MIN] = "min",
	[AGG_OF_MAX] = "max",		  [AGG_OF_PERCENTILE] = "percentile"};

static const char *
name_of(const void *named)
{
	return *(const char *const *) named;
}

static int
compare_name(const void *name, const void *cell)
{
	return strcmp(name, name_of(lfirst((const ListCell *) cell)));
}

void *
named_find(const List *sorted, const char *name)
{
	const ListCell *cell;

	if (sorted == NIL || name == NULL)
		return NULL;
	cell = bsearch(name, sorted->elements, sorted->length, sizeof(ListCell), compare_name);
	return cell ? lfirst(cell) : NULL;
}

List *
named_names(const List *named)
{
	List *names = NIL;

	foreach_ptr (const void, item, named)
		names = strings_append(names, name_of(item));
	return names;
}

/* For the short lists that keep the order their author gave them. */
static void *
find_in_order(const List *named, const char *name)
{
	foreach_ptr (void, item, named)
	{
		if (string_equal(name_of(item), name))
			return item;
	}
	return NULL;
}

Metric *
layer_metric(const Layer *layer, const char *name)
{
	return named_find(layer->metrics, name);
}

Model *
layer_model(const Layer *layer, const char *name)
{
	return named_find(layer->models, name);
}

CustomGrain *
layer_custom_grain(const Layer *layer, const char *name)
{
	return named_find(layer->custom_grains, name);
}

SavedQuery *
layer_saved_query(const Layer *layer, const char *name)
{
	return named_find(layer->saved_queries, name);
}

Dimension *
model_dimension(const Model *model, const char *name)
{
	return find_in_order(model->dimensions, name);
}

Entity *
model_entity(const Model *model, const char *name)
{
	return find_in_order(model->entities, name);
}

List *
layer_section(const Layer *layer, const char *key)
{
	return doc_items(doc_get(layer->sections, key));
}

const char *
layer_zone(const Layer *layer)
{
	return linitial(layer->time_zones);
}

char *
table_name_sql(TableName table)
{
	return quote_qualified_identifier(table.schema, table.name);
}

const char *
aggregation_name(Aggregation aggregation)
{
	return aggregation_names[aggregation];
}

bool
aggregation_from_name(const char *name, Aggregation *aggregation)
{
	int index = string_index(name, aggregation_names, lengthof(aggregation_names));

	*aggregation = Max(index, 0);
	return index >= 0;
}

const char *
time_window_text(TimeWindow window)
{
	return psprintf("%d %s%s", window.count,
					window.custom ? window.custom->name : grain_name(window.grain),
					window.count == 1 ? "" : "s");
}

const char *
metric_kind_name(MetricKind kind)
{
	return kind_names[kind];
}

bool
metric_kind_from_name(const char *name, MetricKind *kind)
{
	int index = string_index(name, kind_names, lengthof(kind_names));

	*kind = Max(index, 0);
	return index >= 0;
}

static List *
add_leaves(List *leaves, const Metric *metric)
{
	check_stack_depth();
	if (metric->kind == METRIC_SIMPLE)
		return list_append_unique_ptr(leaves, unconstify(Metric *, metric));
	foreach_ptr (MetricInput, input, metric->inputs)
	{
		leaves = add_leaves(leaves, input->metric);
		if (metric->kind == METRIC_CONVERSION)
			break;
	}
	return leaves;
}

List *
metric_leaves(const Metric *metric)
{
	return add_leaves(NIL, metric);
}

/* How an expression over additive inputs behaves when groups are added up. */
typedef enum Linearity
{
	LINEARITY_CONSTANT,
	LINEARITY_LINEAR,
	LINEARITY_NEITHER
} Linearity;

static bool
is_zero(const Node *node)
{
	const A_Const *constant = (const A_Const *) node;

	return IsA(node, A_Const) && !constant->isnull && IsA(&constant->val, Integer) &&
		   intVal(&constant->val) == 0;
}

static Linearity
linearity(const Node *node)
{
	const A_Expr *operation = (const A_Expr *) node;
	const char *symbol;
	Linearity left;
	Linearity right;

	check_stack_depth();
	if (IsA(node, A_Const))
		return LINEARITY_CONSTANT;
	if (IsA(node, ColumnRef) || IsA(node, ParamRef))
		return LINEARITY_LINEAR;
	if (IsA(node, CoalesceExpr))
	{
		const List *choices = ((const CoalesceExpr *) node)->args;

		return list_length(choices) == 2 && is_zero(lsecond(choices)) ? linearity(linitial(choices))
																	  : LINEARITY_NEITHER;
	}
	if (!IsA(node, A_Expr) || operation->kind != AEXPR_OP)
		return LINEARITY_NEITHER;
	symbol = strVal(llast(operation->name));
	right = linearity(operation->rexpr);
	left = operation->lexpr ? linearity(operation->lexpr) : right;
	if (strcmp(symbol, "+") == 0 || strcmp(symbol, "-") == 0)
		return left == right ? left : LINEARITY_NEITHER;
	if (strcmp(symbol, "*") == 0 && left == LINEARITY_CONSTANT)
		return right;
	if ((strcmp(symbol, "*") == 0 || strcmp(symbol, "/") == 0) && right == LINEARITY_CONSTANT)
		return left;
	return LINEARITY_NEITHER;
}

static bool
is_zero_filled(const Metric *metric)
{
	return metric->kind == METRIC_SIMPLE && string_equal(metric->fill_nulls_with, "0");
}

/* Whether it is a sum or a count, or adds up multiples of some. A balance is, but not over time. */
bool
metric_has_shares(const Metric *metric, bool over_time)
{
	Aggregation aggregation = metric->measure.aggregation;

	check_stack_depth();
	if (metric->kind != METRIC_DERIVED)
		return metric->kind == METRIC_SIMPLE &&
			   (metric->measure.non_additive == NULL || !over_time) &&
			   (metric->fill_nulls_with == NULL || is_zero_filled(metric)) &&
			   (aggregation == AGG_OF_SUM || aggregation == AGG_OF_SUM_BOOLEAN ||
				aggregation == AGG_OF_COUNT);
	foreach_ptr (MetricInput, input, metric->inputs)
	{
		if (!metric_has_shares(input->metric, over_time) || input->offset.count != 0 ||
			input->offset_to_grain != GRAIN_NONE)
			return false;
	}
	return linearity(expression_of_layer(metric->expr)->tree) == LINEARITY_LINEAR;
}

/* In a + b, a group that only one input has is null, and so is missing from the groups' sum. */
static bool
may_lose_groups(const Metric *metric)
{
	check_stack_depth();
	foreach_ptr (MetricInput, input, metric->inputs)
	{
		const Metric *first = ((MetricInput *) linitial(metric->inputs))->metric;
		bool has_same_groups = input->metric->kind == METRIC_SIMPLE && input->filters == NIL &&
							   input->metric->measure.model == first->measure.model &&
							   input->metric->measure.time == first->measure.time &&
							   strings_equal(input->metric->filters, first->filters);

		if (may_lose_groups(input->metric) ||
			(list_length(metric->inputs) > 1 && !has_same_groups &&
			 !(is_zero_filled(input->metric) && is_zero_filled(first))))
			return true;
	}
	return false;
}

bool
metric_is_additive(const Metric *metric)
{
	return metric_has_shares(metric, true) && !may_lose_groups(metric);
}

bool
metric_is_count(const Metric *metric)
{
	Aggregation aggregation = metric->measure.aggregation;

	if (metric->kind != METRIC_SIMPLE)
		return false;
	return aggregation == AGG_OF_COUNT || aggregation == AGG_OF_COUNT_DISTINCT ||
		   aggregation == AGG_OF_SUM_BOOLEAN ||
		   (aggregation == AGG_OF_SUM && strcmp(metric->measure.expr, "1") == 0);
}
