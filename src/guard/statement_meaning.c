/*
 * statement_meaning.c
 *		Holds a statement to the question's words, both ways: all that is asked is there, and all
 *		that is there was asked for. It runs last, once other checks have given their reasons.
 */
#include "postgres.h"

#include <math.h>

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parse_coerce.h"
#include "utils/lsyscache.h"

#include "common/strings.h"
#include "guard/statement_tree.h"
#include "guard/statement_words.h"

static const struct
{
	const char *name; /* of an aggregate or an operator */
	Operation operation;
} named_operations[] = {
	{"avg", OPERATION_AVERAGE},
	{"percentile_cont", OPERATION_PERCENTILE},
	{"percentile_disc", OPERATION_PERCENTILE},
	{"max", OPERATION_HIGHEST},
	{"min", OPERATION_LOWEST},
	{"count", OPERATION_COUNT},
	{"sum", 0},
	{"-", OPERATION_MINUS},
	{"+", OPERATION_PLUS},
	{"/", OPERATION_RATIO},
	{"<>", OPERATION_NOT},
};

/* What a statement may do only if a word asks for it, or for one of its stand-ins. */
static const struct
{
	Operation operation;
	int asked_as;
	const char *name;
} marked_operations[] = {
	{OPERATION_AVERAGE, OPERATION_AVERAGE, "an average"},
	{OPERATION_PERCENTILE, OPERATION_PERCENTILE, "a median"},
	{OPERATION_HIGHEST, OPERATION_HIGHEST, "the highest"},
	{OPERATION_LOWEST, OPERATION_LOWEST, "the lowest"},
	{OPERATION_MINUS, OPERATION_MINUS, "a difference"},
	{OPERATION_PLUS, OPERATION_PLUS, "an addition"},
	{OPERATION_RATIO, OPERATION_RATIO, "a division"},
	{OPERATION_OTHER, 0, "that aggregate"},
};

static int
operation_named(const char *name, int otherwise)
{
	for (size_t i = 0; i < lengthof(named_operations); i++)
	{
		if (string_equal(named_operations[i].name, name))
			return named_operations[i].operation;
	}
	return otherwise;
}

static bool
is_numeric(const Node *expression)
{
	return TypeCategory(exprType(expression)) == TYPCATEGORY_NUMERIC;
}

static int
operations_of_total(const Total *total)
{
	int operations = operation_named(total->function, OPERATION_OTHER);
	Node *argument = total->arguments ? linitial(total->arguments) : NULL;

	/* A sum of whole numbers also says how many. */
	if (strcmp(total->function, "sum") == 0 &&
		(exprType(argument) == INT2OID || exprType(argument) == INT4OID ||
		 exprType(argument) == INT8OID))
		operations |= OPERATION_COUNT;
	if (operations == OPERATION_COUNT && !total->counts_repeats)
		operations |= OPERATION_DISTINCT;
	return operations;
}

static int
operations_of_query(const Query *query)
{
	int operations = query->groupClause ? OPERATION_GROUP : 0;

	if (query->distinctClause != NIL)
		operations |= OPERATION_DISTINCT;
	if (query->limitOffset != NULL)
		operations |= OPERATION_OTHER;
	if (query->limitCount != NULL && query->sortClause != NIL)
		operations |=
			string_equal(get_opname(linitial_node(SortGroupClause, query->sortClause)->sortop), ">")
				? OPERATION_HIGHEST
				: OPERATION_LOWEST;
	return operations;
}

static int
operations_of_node(Node *node)
{
	const char *symbol = tree_operator(node);
	int named = operation_named(symbol, 0);

	if (IsA(node, NullTest) || is_notclause(node) || IsA(node, DistinctExpr))
		return OPERATION_NOT;
	if (named == OPERATION_NOT || (named != 0 && is_numeric(node)))
		return named;
	if (symbol != NULL && strchr("<>", symbol[0]) && strcmp(symbol, "<>") != 0 &&
		IsA(node, OpExpr) && is_numeric(linitial(((OpExpr *) node)->args)))
		return OPERATION_THRESHOLD;
	return 0;
}

static int
operations_used(const Analysis *analysis)
{
	int operations = 0;

	foreach_ptr (Total, total, analysis->totals)
		operations |= operations_of_total(total);
	foreach_ptr (Scope, scope, analysis->scopes)
		operations |= operations_of_query(scope->query);
	foreach_ptr (Bound, part, analysis->expressions)
		operations |= operations_of_node(part->expression);
	return operations;
}

static void
check_operations(Analysis *analysis, const Wording *wording)
{
	int used = operations_used(analysis);

	foreach_ptr (Word, word, wording->words)
	{
		bool is_rules_negation = word->operations == OPERATION_NOT && !word->is_unplaced;

		if (word->operations != 0 && !(word->operations & used) && !is_rules_negation &&
			(word->is_unplaced || word->operations != OPERATION_THRESHOLD))
			guard_refuse(analysis, "missing_operation", "The statement does nothing for \"%s\".",
						 word->text);
	}
	for (size_t i = 0; i < lengthof(marked_operations); i++)
	{
		if ((used & marked_operations[i].operation) &&
			!(wording->operations & marked_operations[i].asked_as))
			guard_refuse(analysis, "unasked_operation", "The question does not ask for %s.",
						 marked_operations[i].name);
	}
}

static bool
is_met(Analysis *analysis, const Mention *mention)
{
	bool found = false;

	foreach_ptr (TableRead, read, analysis->reads)
	{
		found |= read->table == mention->table && mention->column == NULL;
		foreach_ptr (ColumnRead, column, read->columns)
		{
			if (column->column != mention->column)
				continue;
			if (mention->value == NULL)
				found = column->has_reason = true;
			else
				found |= stated_applies(analysis, column, strings_append(NIL, mention->value),
										mention->is_negated);
		}
	}
	return found;
}

static void
check_mentions(Analysis *analysis, const Wording *wording)
{
	Bitmapset *met = NULL;

	foreach_ptr (Mention, mention, wording->mentions)
	{
		if (is_met(analysis, mention))
			met = bms_add_member(met, mention->start);
	}
	foreach_ptr (Mention, mention, wording->mentions)
	{
		if (!bms_is_member(mention->start, met))
			guard_refuse(analysis, "missing_subject", "The statement reads nothing for \"%s\".",
						 wording_mention_text(wording, mention));
	}
	if (wording->strange != NIL)
		guard_refuse(analysis, "missing_subject", "No table or column stands for \"%s\".",
					 strings_join(wording->strange, " "));
}

/* The mentions that name what a scope's rows are: their table, its key, or their groups. */
static List *
mentions_of_rows(Analysis *analysis, Scope *scope)
{
	List *found = NIL;
	ListCell *cell;

	check_stack_depth();
	foreach (cell, joins_roots(analysis, scope))
	{
		TableRead *read = scope->reads[lfirst_int(cell)];
		Scope *child = scope->children[lfirst_int(cell)];
		List *keys =
			child ? list_concat_copy(child->query->groupClause, child->query->distinctClause) : NIL;

		foreach_ptr (Mention, mention, analysis->request->wording->mentions)
		{
			ColumnRead *key = list_length(keys) != 1
								  ? NULL
								  : tree_column(analysis, child,
												get_sortgroupclause_expr(linitial(keys),
																		 child->query->targetList));

			if (read ? mention->table == read->table && mention->column == NULL
					 : key != NULL && mention->column == key->column)
				found = lappend(found, mention);
		}
		if (child != NULL && keys == NIL)
			found = list_concat(found, mentions_of_rows(analysis, child));
	}
	return found;
}

static List *
mentions_of_term(Analysis *analysis, Scope *scope, Node *term)
{
	List *found = NIL;

	foreach_ptr (ColumnRead, column, tree_columns(analysis, scope, term))
	{
		column->has_reason = true;
		foreach_ptr (Mention, mention, analysis->request->wording->mentions)
		{
			if (mention->column == column->column && mention->value == NULL)
				found = lappend(found, mention);
		}
	}
	return found;
}

static bool
is_identifier(const OpenTable *table, const OpenColumn *column)
{
	size_t length = strlen(column->name);

	return listed_entity(table->listed, column->name) != NULL ||
		   (length > 3 && strcmp(column->name + length - 3, "_id") == 0);
}

/* Words such as "payments" name both a table and its amount, and mean a count only if told to. */
static bool
also_names_amount(const Wording *wording, const Mention *mention)
{
	foreach_ptr (Mention, other, wording->mentions)
	{
		if (other->start == mention->start && other->column != NULL &&
			TypeCategory(other->column->type) == TYPCATEGORY_NUMERIC &&
			!is_identifier(other->table, other->column))
			return true;
	}
	return false;
}

/* count(x) counts rows, whatever x is; only with DISTINCT does it count what x names. */
static List *
check_count(Analysis *analysis, const Total *total)
{
	const Wording *wording = analysis->request->wording;
	Node *argument = total->arguments ? linitial(total->arguments) : NULL;
	ColumnRead *column = tree_column(analysis, total->scope, argument);
	List *named = NIL;
	List *meant = NIL;

	if (!total->counts_repeats ||
		(column != NULL && table_has_key(column->read->table, column->column->name)))
		named = mentions_of_term(analysis, total->scope, argument);
	if (total->counts_repeats ||
		(column != NULL && table_has_key(column->read->table, column->column->name)))
		named = list_concat(named, mentions_of_rows(analysis, total->scope));

	/* Rows may also be named by what happened to them, as in "arrivals". */
	foreach_ptr (Mention, mention, wording->mentions)
	{
		if (mention->column != NULL && type_is_time(mention->column->type) &&
			list_length(wording->mentions) == 1 && list_length(analysis->reads) == 1 &&
			argument == NULL)
			named = lappend(named, mention);
	}
	foreach_ptr (Mention, mention, named)
	{
		if ((wording->operations & OPERATION_COUNT) || !also_names_amount(wording, mention))
			meant = lappend(meant, mention);
	}
	if (meant == NIL)
		guard_refuse(analysis, "wrong_measure", "The question does not ask to count these rows.");
	return meant;
}

static List *
check_amount(Analysis *analysis, const Total *total)
{
	List *all = NIL;

	foreach_ptr (Node, term, tree_terms(linitial(total->arguments)))
	{
		List *columns = tree_columns(analysis, total->scope, term);
		List *named = mentions_of_term(analysis, total->scope, term);
		const ColumnRead *first = columns ? linitial(columns) : NULL;

		if (first != NULL && (named == NIL || is_identifier(first->read->table, first->column)))
			guard_refuse(analysis, "wrong_measure", "The question does not ask for %s(%s).",
						 total->function, first->column->name);
		all = list_concat(all, named);
	}
	return all;
}

/* In "how many X", it is X that the outermost count must count. */
static void
check_counted(Analysis *analysis, const Wording *wording, const List *counted)
{
	foreach_ptr (Mention, mention, wording->mentions)
	{
		const Word *before = mention->start ? list_nth(wording->words, mention->start - 1) : NULL;
		bool is_counted = false;

		foreach_ptr (Mention, other, counted)
			is_counted |= other->start == mention->start;
		if (before != NULL && (before->operations & OPERATION_COUNT) && !is_counted)
			guard_refuse(analysis, "wrong_measure", "The question asks to count \"%s\".",
						 wording_mention_text(wording, mention));
	}
}

static void
check_totals(Analysis *analysis, const Wording *wording)
{
	List *counted = NIL;

	foreach_ptr (Total, total, analysis->totals)
	{
		bool is_count =
			strcmp(total->function, "count") == 0 || tree_terms(linitial(total->arguments)) == NIL;
		List *named = is_count ? check_count(analysis, total) : check_amount(analysis, total);

		if (operations_of_total(total) & OPERATION_COUNT)
			counted = list_concat(counted, named);
	}
	check_counted(analysis, wording, counted);
	if (analysis->totals == NIL && !(wording->operations & OPERATIONS_RANKING))
		guard_refuse(analysis, "wrong_shape", "Aggregate the rows; do not list them.");
}

static bool
is_asked_number(const Wording *wording, double number, double slack)
{
	foreach_ptr (Word, word, wording->words)
	{
		if (word->number != NULL && fabs(strtod(word->number, NULL) - number) <= slack)
			return true;
	}
	return false;
}

static double
number_of(const Const *constant)
{
	const Doc *value =
		doc_from_datum(constant->constvalue, constant->constisnull, constant->consttype);

	return value->text ? strtod(value->text, NULL) : 0;
}

/* "More than 1" may be written >= 2, so a threshold may be one off. */
static bool
is_asked_threshold(const Wording *wording, const Condition *condition)
{
	foreach_ptr (Const, constant, tree_constants(condition->test))
	{
		if (!is_numeric((Node *) constant) ||
			!(is_asked_number(wording, number_of(constant), 1) ||
			  (number_of(constant) == 0 &&
			   (wording->operations & (OPERATION_COUNT | OPERATION_RATIO)))))
			return false;
	}
	return condition->column == NULL ||
		   (wording_names(wording, condition->column->read->table, condition->column->column) &&
			(IsA(condition->test, NullTest) || !type_is_time(condition->column->column->type)));
}

/* Beyond conditions, only these numbers leave a figure what the question asked for. */
static void
check_numbers(Analysis *analysis, const Wording *wording)
{
	List *used = NIL;

	foreach_ptr (Bound, part, analysis->expressions)
	{
		double number;

		if (!IsA(part->expression, Const) || !is_numeric(part->expression))
			continue;
		number = number_of((Const *) part->expression);
		used = lappend(used, part->expression);
		if (number != 0 && number != 1 && !is_asked_number(wording, number, 1) &&
			!(number == 0.5 && (wording->operations & OPERATION_PERCENTILE)) &&
			!list_member_ptr(analysis->harmless_numbers, part->expression))
			guard_refuse(analysis, "unasked_number", "The question has no number %g.", number);
	}
	foreach_ptr (Word, word, wording->words)
	{
		bool is_used = word->number == NULL || !word->is_unplaced;

		foreach_ptr (Const, constant, is_used ? NIL : used)
			is_used |= fabs(number_of(constant) - strtod(word->number, NULL)) <= 1;
		if (!is_used)
			guard_refuse(analysis, "missing_operation", "The statement does nothing for \"%s\".",
						 word->text);
	}
}

static void
check_conditions(Analysis *analysis, const Wording *wording)
{
	foreach_ptr (Condition, condition, analysis->conditions)
	{
		List *columns = tree_columns(analysis, condition->scope, condition->test);
		bool is_period =
			columns != NIL && type_is_time(((ColumnRead *) linitial(columns))->column->type);

		if (condition->has_reason)
			analysis->harmless_numbers =
				list_concat(analysis->harmless_numbers, tree_constants(condition->test));
		else if (!is_asked_threshold(wording, condition) &&
				 !(is_period && analysis->problems != NIL))
			guard_refuse(analysis, "unasked_filter", "The question has no such condition on %s.",
						 columns ? ((ColumnRead *) linitial(columns))->column->name : "anything");
	}
}

void
meaning_check(Analysis *analysis)
{
	const Wording *wording = analysis->request->wording;

	check_mentions(analysis, wording);
	check_operations(analysis, wording);
	check_totals(analysis, wording);
	check_conditions(analysis, wording);
	shape_check(analysis);
	check_numbers(analysis, wording);
}
