/*
 * statement_stated.c
 *		Holds a statement's conditions to the period and the values that the question states.
 *
 * A condition on one column is judged by what it does, not by how it is written: it is run on
 * probe values. So BETWEEN, extract() and date_trunc() all pass if they keep the right days.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parse_coerce.h"
#include "utils/fmgrprotos.h"
#include "utils/lsyscache.h"

#include "common/strings.h"
#include "guard/statement_tree.h"
#include "guard/statement_words.h"

/* Each day of this century either side of 2020 is probed. */
#define FIRST_PROBED_YEAR 1970
#define LAST_PROBED_YEAR 2070

/* A value that is valid as text and as any number, and that no filter means to keep. */
#define STRANGER "-31415"

typedef struct Probe
{
	ExprState *state;
	ExprContext *context;
} Probe;

static Probe
probe_open(const List *conditions)
{
	const Var *var = linitial(tree_vars(((Condition *) linitial(conditions))->test));
	CoerceToDomainValue *input = makeNode(CoerceToDomainValue);
	List *tests = NIL;

	/* The executor takes a domain's VALUE straight from the context. */
	input->typeId = var->vartype;
	input->typeMod = var->vartypmod;
	input->collation = var->varcollid;
	foreach_ptr (Condition, condition, conditions)
		tests = lappend(
			tests, expression_planner((Expr *) tree_with_column(condition->test, (Node *) input)));
	return (Probe){ExecInitQual(tests, NULL), CreateStandaloneExprContext()};
}

static bool
probe_keeps(Probe probe, Datum value)
{
	CHECK_FOR_INTERRUPTS();
	probe.context->domainValue_datum = value;
	probe.context->domainValue_isNull = false;
	return ExecQualAndReset(probe.state, probe.context);
}

static bool
probe_keeps_text(Probe probe, Oid type, const char *text)
{
	Oid input;
	Oid io_parameter;

	getTypeInputInfo(type, &input, &io_parameter);
	return probe_keeps(probe, OidInputFunctionCall(input, pstrdup(text), io_parameter, -1));
}

static bool
probe_keeps_time(Probe probe, Oid type, Timestamp time, const char *zone)
{
	if (type == DATEOID)
		return probe_keeps(probe, DirectFunctionCall1(timestamp_date, TimestampGetDatum(time)));
	return probe_keeps(
		probe, TimestampGetDatum(type == TIMESTAMPOID ? time : calendar_instant(time, zone)));
}

static bool
ranges_hold(const List *ranges, Timestamp time)
{
	foreach_ptr (TimeRange, range, ranges)
	{
		if (range->start <= time && time < range->end)
			return true;
	}
	return false;
}

/* Tries both ends of each day, which catches a timestamp cut off at its last day's midnight. */
static bool
keeps_exactly(const List *conditions, const List *period, const char *zone)
{
	Oid type = ((Condition *) linitial(conditions))->column->column->type;
	Probe probe = probe_open(conditions);
	Timestamp first;
	Timestamp last;

	(void) calendar_make_day(FIRST_PROBED_YEAR, 1, 1, &first);
	(void) calendar_make_day(LAST_PROBED_YEAR, 1, 1, &last);
	for (Timestamp day = first; day < last; day += USECS_PER_DAY)
	{
		Timestamp night = day + USECS_PER_DAY - 1;

		if (probe_keeps_time(probe, type, day, zone) != ranges_hold(period, day) ||
			probe_keeps_time(probe, type, night, zone) != ranges_hold(period, night))
			return false;
	}
	return true;
}

static List *
restrictions_on(const Analysis *analysis, const ColumnRead *column)
{
	List *conditions = NIL;

	foreach_ptr (Condition, condition, analysis->conditions)
	{
		if (condition->column == column && tree_limits_own_rows(condition))
			conditions = lappend(conditions, condition);
	}
	return conditions;
}

static void
give_reason(List *conditions)
{
	foreach_ptr (Condition, condition, conditions)
		condition->has_reason = condition->column->has_reason = true;
}

/* The conditions that apply the period to a column, or NIL. */
static List *
period_conditions(const Analysis *analysis, const ColumnRead *column)
{
	const Wording *wording = analysis->request->wording;
	List *conditions = NIL;

	if (!type_is_time(column->column->type) ||
		!(wording_period_column(wording, column->read->table) == column->column))
		return NIL;
	foreach_ptr (Condition, condition, restrictions_on(analysis, column))
	{
		if (!IsA(condition->test, NullTest))
			conditions = lappend(conditions, condition);
	}
	return conditions != NIL && keeps_exactly(conditions, wording->period, wording->zone)
			   ? conditions
			   : NIL;
}

/* An outer join's condition bounds only what is totalled from its own table. */
static bool
bounds_total(Analysis *analysis, const Condition *condition, const Total *total)
{
	if (!tree_feeds(condition->column->read->scope, total->scope))
		return false;
	if (condition->effect == EFFECT_RESTRICTS)
		return true;
	foreach_ptr (ColumnRead, column,
				 tree_columns(analysis, total->scope, (Node *) total->arguments))
	{
		if (column->read == condition->column->read)
			return true;
	}
	return false;
}

static bool
is_bounded(Analysis *analysis, const Total *total)
{
	foreach_ptr (Condition, condition, analysis->period_conditions)
	{
		/* As in "members with no visit in 2025", where the period is the subquery's. */
		bool is_in_test = !tree_feeds(condition->scope, linitial(analysis->scopes)) &&
						  condition->scope->parent == total->scope && total->arguments == NIL;

		if (is_in_test || bounds_total(analysis, condition, total))
			return true;
	}
	return false;
}

static void
check_period(Analysis *analysis)
{
	const Wording *wording = analysis->request->wording;
	bool is_applied;

	if (ranges_are_all(wording->period))
		return;
	foreach_ptr (TableRead, read, analysis->reads)
	{
		foreach_ptr (ColumnRead, column, read->columns)
			analysis->period_conditions =
				list_concat(analysis->period_conditions, period_conditions(analysis, column));
	}
	give_reason(analysis->period_conditions);
	is_applied = analysis->period_conditions != NIL;
	foreach_ptr (Total, total, analysis->totals)
		is_applied &= is_bounded(analysis, total);
	if (is_applied)
		return;
	foreach_ptr (TableRead, read, analysis->reads)
	{
		const OpenColumn *column = wording_period_column(wording, read->table);

		if (column == NULL)
			continue;
		guard_refuse(analysis, "wrong_period", "The period needs WHERE %s.",
					 wording_period_sql(wording, column));
		return;
	}
	guard_refuse(analysis, "wrong_period", "None of these tables has a date for the period.");
}

static bool
has_polarity(const List *conditions, const List *values, bool is_negated)
{
	Oid type = ((Condition *) linitial(conditions))->column->column->type;
	Probe probe = probe_open(conditions);
	char category = TypeCategory(type);

	foreach_ptr (const char, value, values)
	{
		if (probe_keeps_text(probe, type, value) == is_negated)
			return false;
	}
	return (category != TYPCATEGORY_STRING && category != TYPCATEGORY_NUMERIC) ||
		   probe_keeps_text(probe, type, STRANGER) == is_negated;
}

/* Whether all the values that a condition names are the question's. */
static bool
names_only_stated(const Wording *wording, const Condition *condition)
{
	foreach_ptr (Const, constant, tree_constants(condition->test))
	{
		Doc *value =
			doc_from_datum(constant->constvalue, constant->constisnull, constant->consttype);

		foreach_ptr (const char, text, doc_strings(value))
		{
			if (!wording_states(wording, condition->column->column, text))
				return false;
		}
	}
	return true;
}

/* A FILTER or a CASE counts too, but only where the question compares a part with something. */
bool
stated_applies(const Analysis *analysis, ColumnRead *column, const List *values, bool is_negated)
{
	const Wording *wording = analysis->request->wording;
	List *restrictions = restrictions_on(analysis, column);
	List *applying = NIL;

	if (restrictions != NIL && has_polarity(restrictions, values, is_negated))
		applying = restrictions;
	foreach_ptr (Condition, condition, analysis->conditions)
	{
		if (condition->column == column && condition->effect == EFFECT_SELECTS &&
			(wording->operations & (OPERATION_RATIO | OPERATION_MINUS)) &&
			has_polarity(list_make1(condition), values, is_negated))
			applying = lappend(applying, condition);
	}
	foreach_ptr (Condition, condition, applying)
	{
		if (names_only_stated(wording, condition))
			give_reason(list_make1(condition));
	}
	return applying != NIL;
}

static void
check_value(Analysis *analysis, const WantedValue *value)
{
	bool is_applied = false;

	foreach_ptr (TableRead, read, analysis->reads)
	{
		foreach_ptr (ColumnRead, column, read->columns)
		{
			if (list_member_ptr(value->columns, column->column))
				is_applied |= stated_applies(analysis, column, value->values, value->is_negated);
		}
	}
	if (!is_applied)
		guard_refuse(analysis, "missing_value", "The question needs WHERE %s.",
					 wording_value_sql(value));
}

void
stated_check(Analysis *analysis)
{
	check_period(analysis);
	foreach_ptr (WantedValue, value, analysis->request->wording->values)
		check_value(analysis, value);
}
