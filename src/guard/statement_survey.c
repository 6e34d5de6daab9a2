/*
 * statement_survey.c
 *		One walk over an analysed statement, which finds its scopes, the columns that it reads, its
 *		conditions and its aggregates. Reading a column that the asker may not see is an error here.
 */
#include "postgres.h"

#include "catalog/pg_namespace.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "utils/lsyscache.h"

#include "common/strings.h"
#include "guard/statement_tree.h"

typedef struct Survey
{
	Analysis *analysis;
	Scope *scope;
} Survey;

static const char *const unmoved_by_repeats[] = {"min", "max", "bool_and", "bool_or"};

static Scope *survey_query(Analysis *analysis, Query *query, Scope *parent, Scope *consumer);

static bool
is_computed_over_rows(Node *node, void *context)
{
	if (node == NULL)
		return false;
	return IsA(node, Aggref) || IsA(node, WindowFunc) || IsA(node, SubLink) ||
		   expression_tree_walker(node, is_computed_over_rows, context);
}

static ColumnRead *
only_column(Survey *survey, Node *test)
{
	ColumnRead *only = NULL;

	if (is_computed_over_rows(test, NULL))
		return NULL;
	foreach_ptr (Var, var, tree_vars(test))
	{
		ColumnRead *column = tree_column(survey->analysis, survey->scope, (Node *) var);

		if (column == NULL || (only != NULL && column != only) ||
			var->vartype != column->column->type)
			return NULL;
		only = column;
	}
	return only;
}

static void
add_conditions(Survey *survey, Node *test, Effect effect, Bitmapset *optional)
{
	Condition *condition;

	if (test == NULL)
		return;
	check_stack_depth();
	if (is_andclause(test))
	{
		foreach_ptr (Node, operand, ((BoolExpr *) test)->args)
			add_conditions(survey, operand, effect, optional);
		return;
	}
	condition = palloc(sizeof(Condition));
	*condition = (Condition){.scope = survey->scope,
							 .test = test,
							 .effect = effect,
							 .optional = optional,
							 .column = only_column(survey, test)};
	survey->analysis->conditions = lappend(survey->analysis->conditions, condition);
}

static void
add_case_conditions(Survey *survey, const CaseExpr *choice)
{
	foreach_ptr (CaseWhen, branch, choice->args)
	{
		Node *test = (Node *) branch->expr;

		/* In CASE x WHEN v, the test compares a placeholder with v. */
		if (choice->arg != NULL && IsA(test, OpExpr))
		{
			test = copyObject(test);
			linitial(((OpExpr *) test)->args) = choice->arg;
		}
		add_conditions(survey, test, EFFECT_SELECTS, NULL);
	}
}

static void
add_total(Survey *survey, Oid function, List *arguments, bool is_distinct, Index levels_up)
{
	Total *total = palloc0(sizeof(Total));

	if (levels_up > 0)
		ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
						errmsg("a subquery may not aggregate the outer query's columns")));
	total->scope = survey->scope;
	total->function = get_func_name(function);
	total->is_distinct = is_distinct;
	total->counts_repeats = !is_distinct && string_index(total->function, unmoved_by_repeats,
														 lengthof(unmoved_by_repeats)) < 0;
	foreach_ptr (Node, argument, arguments)
	{
		if (IsA(argument, TargetEntry))
			argument = (Node *) ((TargetEntry *) argument)->expr;
		total->arguments = lappend(total->arguments, argument);
	}
	survey->analysis->totals = lappend(survey->analysis->totals, total);
}

static void
survey_window(Survey *survey, WindowFunc *call)
{
	if (call->winagg)
	{
		add_total(survey, call->winfnoid, call->args, false, 0);
		((Total *) llast(survey->analysis->totals))->is_window = true;
	}
	add_conditions(survey, (Node *) call->aggfilter, EFFECT_SELECTS, NULL);
}

/* The range table indexes in a part of FROM. */
static Bitmapset *
join_members(Node *item)
{
	check_stack_depth();
	if (IsA(item, RangeTblRef))
		return bms_make_singleton(((RangeTblRef *) item)->rtindex);
	return bms_join(join_members(((JoinExpr *) item)->larg),
					join_members(((JoinExpr *) item)->rarg));
}

static void
survey_join(Survey *survey, JoinExpr *join)
{
	Bitmapset *optional = NULL;

	if (join->jointype == JOIN_LEFT)
		optional = join_members(join->rarg);
	else if (join->jointype == JOIN_RIGHT)
		optional = join_members(join->larg);
	add_conditions(survey, join->quals,
				   join->jointype == JOIN_INNER ? EFFECT_RESTRICTS : EFFECT_MATCHES, optional);
}

/* Analysis turns t.f into f(t), and finds functions that the text never named. */
static void
require_built_in(Oid function)
{
	if (get_func_namespace(function) != PG_CATALOG_NAMESPACE)
		ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
						errmsg("only built-in functions and casts are allowed")));
}

static bool
survey_node(Node *node, Survey *survey)
{
	if (node == NULL)
		return false;
	tree_take_step(survey->analysis);
	if (IsA(node, Query))
	{
		(void) survey_query(survey->analysis, (Query *) node, survey->scope, NULL);
		return false;
	}
	if (IsA(node, Var))
		(void) tree_columns(survey->analysis, survey->scope, node);
	else if (IsA(node, FromExpr))
		add_conditions(survey, ((FromExpr *) node)->quals, EFFECT_RESTRICTS, NULL);
	else if (IsA(node, JoinExpr))
		survey_join(survey, (JoinExpr *) node);
	else if (IsA(node, CaseExpr))
		add_case_conditions(survey, (CaseExpr *) node);
	else if (IsA(node, FuncExpr))
		require_built_in(((FuncExpr *) node)->funcid);
	else if (IsA(node, WindowFunc))
		survey_window(survey, (WindowFunc *) node);
	else if (IsA(node, Aggref))
	{
		Aggref *call = (Aggref *) node;

		add_total(survey, call->aggfnoid, call->args, call->aggdistinct != NIL, call->agglevelsup);
		add_conditions(survey, (Node *) call->aggfilter, EFFECT_SELECTS, NULL);
	}
	survey->analysis->expressions =
		lappend(survey->analysis->expressions, tree_bind(survey->scope, node));
	return expression_tree_walker(node, survey_node, survey);
}

static TableRead *
read_table_entry(Analysis *analysis, Scope *scope, RangeTblEntry *entry)
{
	TableRead *read = palloc0(sizeof(TableRead));

	foreach_ptr (OpenTable, table, analysis->request->tables)
	{
		if (table->relation == entry->relid)
			read->table = table;
	}
	if (read->table == NULL)
		ereport(ERROR, (errcode(ERRCODE_UNDEFINED_TABLE),
						errmsg("a table was replaced while the statement was checked")));
	read->scope = scope;
	read->entry = entry;
	analysis->reads = lappend(analysis->reads, read);
	return read;
}

static Scope *
survey_with_query(Analysis *analysis, Scope *scope, const RangeTblEntry *entry)
{
	Scope *owner = tree_scope_above(scope, entry->ctelevelsup);

	foreach_ptr (CommonTableExpr, with, owner->query->cteList)
	{
		if (strcmp(with->ctename, entry->ctename) == 0)
			return survey_query(analysis, castNode(Query, with->ctequery), owner, scope);
	}
	elog(ERROR, "could not find WITH query \"%s\"", entry->ctename);
}

static void
survey_range_table(Analysis *analysis, Scope *scope)
{
	foreach_ptr (CommonTableExpr, with, scope->query->cteList)
	{
		if (with->cterefcount == 0)
			ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
							errmsg("WITH query \"%s\" is never used", with->ctename)));
	}
	foreach_ptr (RangeTblEntry, entry, scope->query->rtable)
	{
		int index = foreach_current_index(entry) + 1;

		if (entry->rtekind == RTE_RELATION)
			scope->reads[index] = read_table_entry(analysis, scope, entry);
		else if (entry->rtekind == RTE_SUBQUERY)
			scope->children[index] = survey_query(analysis, entry->subquery, scope, scope);
		else if (entry->rtekind == RTE_CTE)
			scope->children[index] = survey_with_query(analysis, scope, entry);
	}
}

static Scope *
survey_query(Analysis *analysis, Query *query, Scope *parent, Scope *consumer)
{
	Scope *scope = palloc(sizeof(Scope));
	Survey survey = {.analysis = analysis, .scope = scope};
	int slots = list_length(query->rtable) + 1;

	*scope = (Scope){query, parent, consumer, palloc0(slots * sizeof(TableRead *)),
					 palloc0(slots * sizeof(Scope *))};
	analysis->scopes = lappend(analysis->scopes, scope);
	tree_take_step(analysis);
	survey_range_table(analysis, scope);
	add_conditions(&survey, query->havingQual, EFFECT_RESTRICTS, NULL);
	(void) query_tree_walker(query, survey_node, &survey,
							 QTW_IGNORE_RC_SUBQUERIES | QTW_IGNORE_JOINALIASES);
	return scope;
}

void
tree_survey(Analysis *analysis)
{
	(void) survey_query(analysis, analysis->query, NULL, NULL);
}
