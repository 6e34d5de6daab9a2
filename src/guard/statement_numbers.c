/*
 * statement_numbers.c
 *		Holds a statement's numbers to the question's, and refuses any condition that neither the
 *		question nor a required filter calls for.
 */
#include "postgres.h"

#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/lsyscache.h"

#include "common/strings.h"
#include "guard/statement_tree.h"
#include "guard/statement_words.h"

static double
number_of(const Const *constant)
{
	const Doc *value =
		doc_from_datum(constant->constvalue, constant->constisnull, constant->consttype);

	return value->text ? strtod(value->text, NULL) : 0;
}

/* Over whole numbers, "> 1" is ">= 2"; this gives the second form. */
static Threshold
inclusive_form(Threshold threshold)
{
	if (strcmp(threshold.symbol, ">") == 0)
		return (Threshold){">=", threshold.number + 1};
	if (strcmp(threshold.symbol, "<") == 0)
		return (Threshold){"<=", threshold.number - 1};
	return threshold;
}

/* The symbol is NULL unless the test compares something with a number on its right. */
static Threshold
threshold_of(Node *test)
{
	Node *limit =
		IsA(test, OpExpr) ? eval_const_expressions(NULL, llast(((OpExpr *) test)->args)) : NULL;

	if (limit == NULL || !IsA(limit, Const) || !tree_is_numeric(limit))
		return (Threshold){0};
	return (Threshold){tree_operator(test), number_of((Const *) limit)};
}

static bool
meets(Node *test, Threshold asked)
{
	Threshold written = threshold_of(test);

	if (written.symbol == NULL)
		return false;
	if (tree_is_integer(tree_bare(linitial(((OpExpr *) test)->args))))
	{
		written = inclusive_form(written);
		asked = inclusive_form(asked);
	}
	return strcmp(written.symbol, asked.symbol) == 0 && written.number == asked.number;
}

static bool
is_about_subject(const Wording *wording, const Condition *condition)
{
	const ColumnRead *column = condition->column;

	return column == NULL || wording_names(wording, column->read->table, column->column);
}

static void
check_thresholds(Analysis *analysis, const Wording *wording)
{
	foreach_ptr (Threshold, asked, wording->thresholds)
	{
		bool is_met = false;

		foreach_ptr (Condition, condition, analysis->conditions)
		{
			if (is_about_subject(wording, condition) && meets(condition->test, *asked))
				is_met = condition->has_reason = true;
		}
		if (!is_met)
			guard_refuse(analysis, "missing_operation", "The question needs a test for %s %g.",
						 asked->symbol, asked->number);
	}
}

/* Whether a test only asks if there is any of a thing: a match, a value, an amount above zero. */
static bool
tests_presence(Analysis *analysis, const Condition *condition)
{
	const Wording *wording = analysis->request->wording;
	const ColumnRead *column = condition->column;
	Node *test = condition->test;

	if (is_notclause(test))
		test = linitial(((BoolExpr *) test)->args);
	if (IsA(test, SubLink))
		return true;
	if (IsA(test, NullTest))
		return column != NULL && (table_column_is_identifier(column->read->table, column->column)
									  ? column->is_joined || is_about_subject(wording, condition)
									  : is_about_subject(wording, condition) &&
											!tree_is_numeric((Node *) ((NullTest *) test)->arg));
	if (IsA(test, Var))
		return is_about_subject(wording, condition);
	if (column != NULL)
		return is_about_subject(wording, condition) && meets(test, (Threshold){">", 0}) &&
			   (wording->operations & (OPERATION_COUNT | OPERATION_RATIO));
	return condition->is_link;
}

static void
check_conditions(Analysis *analysis)
{
	foreach_ptr (Condition, condition, analysis->conditions)
	{
		List *columns = tree_columns(analysis, condition->scope, condition->test);
		const ColumnRead *first = columns ? linitial(columns) : NULL;

		/* A wrong period has been reported in better words. */
		if (!condition->has_reason && !tests_presence(analysis, condition) &&
			!(first != NULL && type_is_time(first->column->type) && analysis->problems != NIL))
			guard_refuse(analysis, "unasked_filter", "The question has no such condition on %s.",
						 first ? first->column->name : "anything");
	}
}

/* Numbers in conditions and limits have been checked there. */
static void
check_constants(Analysis *analysis, const Wording *wording)
{
	List *checked = NIL;

	foreach_ptr (Condition, condition, analysis->conditions)
		checked = list_concat(checked, tree_constants(condition->test));
	foreach_ptr (Scope, scope, analysis->scopes)
		checked = list_concat(checked, tree_constants(scope->query->limitCount));
	foreach_ptr (Bound, part, analysis->expressions)
	{
		double number;

		if (!IsA(part->expression, Const) || !tree_is_numeric(part->expression) ||
			list_member_ptr(checked, part->expression))
			continue;
		number = number_of((Const *) part->expression);
		if (number != 0 && number != 1 &&
			!(number == 0.5 && (wording->operations & OPERATION_PERCENTILE)))
			guard_refuse(analysis, "unasked_number", "The question has no use for the number %g.",
						 number);
	}
}

void
numbers_check(Analysis *analysis)
{
	check_thresholds(analysis, analysis->request->wording);
	check_conditions(analysis);
	check_constants(analysis, analysis->request->wording);
}
