/*
 * statement_meaning.c
 *		Holds a statement to the question's words, both ways: all that is asked is there, and all
 *		that is there was asked for. It runs last, once other checks have given their reasons.
 */
#include "postgres.h"

#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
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
	{"*", 0},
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
	{OPERATION_NOT, OPERATION_NOT, "what is missing"},
	{OPERATION_OTHER, 0, "so much. Write it more simply"},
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

static int
operations_of_total(const Total *total)
{
	int operations = operation_named(total->function, OPERATION_OTHER);

	if (total_says_how_many(total))
		operations |= OPERATION_COUNT;
	return total->is_distinct ? operations | OPERATION_DISTINCT : operations;
}

/* A limit ranks only if there are rows to choose from, and it is an amount that orders them. */
static int
ranking_of(Analysis *analysis, Scope *scope)
{
	const Query *query = scope->query;
	SortGroupClause *first = linitial(query->sortClause);
	Node *key = get_sortgroupclause_expr(first, query->targetList);
	const ColumnRead *column = tree_column(analysis, scope, key);

	if ((query->hasAggs && query->groupClause == NIL) || !tree_is_numeric(key) ||
		(column != NULL &&
		 (!wording_names(analysis->request->wording, column->read->table, column->column) ||
		  table_column_is_identifier(column->read->table, column->column))))
		return 0;
	return string_equal(get_opname(first->sortop), ">") ? OPERATION_HIGHEST : OPERATION_LOWEST;
}

static int
operations_of_scope(Analysis *analysis, Scope *scope)
{
	const Query *query = scope->query;
	int operations = query->groupClause ? OPERATION_GROUP : 0;

	if (query->distinctClause != NIL)
		operations |= OPERATION_DISTINCT;
	if (query->limitOffset != NULL || query->setOperations != NULL || query->hasDistinctOn)
		operations |= OPERATION_OTHER;
	if (query->limitCount != NULL && query->sortClause != NIL)
		operations |= ranking_of(analysis, scope);
	return operations;
}

static bool
is_negation(Node *test)
{
	return is_notclause(test) ||
		   (IsA(test, NullTest) && ((NullTest *) test)->nulltesttype == IS_NULL);
}

static int
operations_used(Analysis *analysis)
{
	int operations = 0;

	foreach_ptr (Total, total, analysis->totals)
		operations |= operations_of_total(total);
	foreach_ptr (Scope, scope, analysis->scopes)
		operations |= operations_of_scope(analysis, scope);
	foreach_ptr (Bound, part, analysis->expressions)
	{
		if (IsA(part->expression, OpExpr) && tree_is_numeric(part->expression))
			operations |= operation_named(tree_operator(part->expression), OPERATION_OTHER);
	}
	foreach_ptr (Condition, condition, analysis->conditions)
	{
		if (!condition->has_reason && is_negation(condition->test))
			operations |= OPERATION_NOT;
	}
	return operations;
}

static void
check_operations(Analysis *analysis, const Wording *wording)
{
	int used = operations_used(analysis);

	foreach_ptr (Word, word, wording->words)
	{
		/* A negation that the rules placed is a value's. */
		if (word->operations != 0 && !(word->operations & used) &&
			(word->operations != OPERATION_NOT || word->is_subject))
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

static bool
is_needed(const Analysis *analysis, const TableRead *read)
{
	int links = 0;

	foreach_ptr (ColumnRead, column, read->columns)
	{
		if (column->has_reason && !table_column_is_identifier(read->table, column->column))
			return true;
		links += column->is_joined;
	}
	return links > 1 || list_length(analysis->reads) == 1 ||
		   wording_names(analysis->request->wording, read->table, NULL);
}

/* A table that adds nothing can still remove rows. One that links two others is needed. */
static void
check_reads(Analysis *analysis)
{
	foreach_ptr (TableRead, read, analysis->problems == NIL ? analysis->reads : NIL)
	{
		if (!is_needed(analysis, read))
			guard_refuse(analysis, "unasked_join", "The question does not need %s.",
						 read->table->listed->name.name);
	}
}

void
meaning_check(Analysis *analysis)
{
	const Wording *wording = analysis->request->wording;

	check_mentions(analysis, wording);
	check_operations(analysis, wording);
	totals_check(analysis);
	numbers_check(analysis);
	shape_check(analysis);
	check_reads(analysis);
}
