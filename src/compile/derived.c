/*
 * derived.c
 *		Ratios and derived metrics: calculations on inputs that are each aggregated first.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "compile/plan.h"

Formula *
plan_derived(Plan *plan, const Metric *metric, Scope scope)
{
	Formula *formula = palloc0(sizeof(Formula));

	formula->metric = metric;
	foreach_ptr (MetricInput, input, metric->inputs)
	{
		Scope inner = scope_filtered(scope, input->filters, input->metric);

		if (input->offset.count != 0)
			inner = scope_shifted(inner, (Shift){.window = input->offset});
		if (input->offset_to_grain != GRAIN_NONE)
			inner = scope_shifted(inner, (Shift){.to_grain = input->offset_to_grain});
		formula->inputs = lappend(formula->inputs, plan_metric(plan, input->metric, inner));
	}
	return formula;
}

static const char *
write_input(const Reference *reference, void *argument)
{
	const Formula *formula = argument;

	foreach_ptr (MetricInput, input, formula->metric->inputs)
	{
		if (pg_strcasecmp(input->alias, reference->name) == 0)
			return formula_sql(list_nth(formula->inputs, foreach_current_index(input)));
	}
	elog(ERROR, "metric \"%s\" has no input \"%s\"", formula->metric->naming.name, reference->name);
}

/* Over the relation that write_plan returns. */
const char *
formula_sql(const Formula *formula)
{
	const Metric *metric = formula->metric;

	check_stack_depth();
	if (formula->slot != NULL && formula->fill_nulls_with != NULL)
		return psprintf("COALESCE(%s, %s)", formula->slot->column, formula->fill_nulls_with);
	if (formula->slot != NULL)
		return formula->slot->column;
	if (metric->kind == METRIC_DERIVED)
		return expression_write(expression_of_layer(metric->expr), DIVISION_EXACT, write_input,
								unconstify(Formula *, formula));
	if (metric->kind == METRIC_CONVERSION && metric->counts_conversions)
		return formula_sql(linitial(formula->inputs));
	return sql_quotient(formula_sql(linitial(formula->inputs)),
						formula_sql(lsecond(formula->inputs)));
}

List *
formula_slots(const Formula *formula)
{
	List *slots = formula->slot ? list_make1(formula->slot) : NIL;

	check_stack_depth();
	foreach_ptr (Formula, input, formula->inputs)
		slots = list_concat_unique_ptr(slots, formula_slots(input));
	return slots;
}
