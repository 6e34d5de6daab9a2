/*
 * statement_tree.c
 *		Surveys an analysed statement: its scopes, the columns that it reads, its conditions and its
 *		aggregates; and traces an expression through subqueries to the columns behind it.
 */
#include "postgres.h"

#include "catalog/pg_namespace.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "optimizer/prep.h"
#include "parser/parsetree.h"
#include "utils/lsyscache.h"

#include "common/strings.h"
#include "guard/statement_tree.h"

/* Nested subqueries can make a short text stand for an exponentially large tree. */
#define MAX_SCOPES 48
#define MAX_STEPS 100000

typedef struct Survey
{
	Analysis *analysis;
	Scope *scope;
} Survey;

static const char *const unmoved_by_repeats[] = {"min", "max", "bool_and", "bool_or"};

static Scope *survey_query(Analysis *analysis, Query *query, Scope *parent, Scope *consumer);

static void
take_step(Analysis *analysis)
{
	check_stack_depth();
	CHECK_FOR_INTERRUPTS();
	if (++analysis->steps > MAX_STEPS || list_length(analysis->scopes) > MAX_SCOPES)
		ereport(ERROR, (errcode(ERRCODE_STATEMENT_TOO_COMPLEX),
						errmsg("the statement has too many subqueries; write a simpler one")));
}

static Scope *
scope_above(Scope *scope, Index levels)
{
	while (levels-- > 0)
		scope = scope->parent;
	return scope;
}

static Bound *
bind(Scope *scope, void *expression)
{
	Bound *bound = palloc(sizeof(Bound));

	*bound = (Bound){.scope = scope, .expression = expression};
	return bound;
}

Node *
tree_bare(Node *expression)
{
	expression = strip_implicit_coercions(expression);
	while (expression != NULL && IsA(expression, RelabelType))
		expression = (Node *) ((RelabelType *) expression)->arg;
	return expression;
}

const char *
tree_operator(const Node *node)
{
	if (IsA(node, OpExpr) || IsA(node, DistinctExpr))
		return get_opname(((const OpExpr *) node)->opno);
	if (IsA(node, ScalarArrayOpExpr))
		return get_opname(((const ScalarArrayOpExpr *) node)->opno);
	return NULL;
}

bool
tree_feeds(const Scope *scope, const Scope *consumer)
{
	while (scope != NULL && scope != consumer)
		scope = scope->consumer;
	return scope != NULL;
}

bool
tree_limits_own_rows(const Condition *condition)
{
	const Var *var = linitial(tree_vars(condition->test));

	return var->varlevelsup == 0 && (condition->effect == EFFECT_RESTRICTS ||
									 bms_is_member(var->varno, condition->optional));
}

/* A hidden column gets the words of one that does not exist, and is not named. */
static ColumnRead *
read_column(TableRead *read, AttrNumber number)
{
	ColumnRead *result;

	foreach_ptr (ColumnRead, known, read->columns)
	{
		if (known->column->number == number)
			return known;
	}
	foreach_ptr (OpenColumn, column, read->table->columns)
	{
		if (column->number != number)
			continue;
		result = palloc0(sizeof(ColumnRead));
		result->read = read;
		result->column = column;
		read->columns = lappend(read->columns, result);
		return result;
	}
	ereport(ERROR, (errcode(ERRCODE_UNDEFINED_COLUMN), errmsg("a column does not exist")));
}

static List *
output_of(Scope *scope, AttrNumber number)
{
	List *arms = NIL;

	if (scope->query->setOperations == NULL)
		return list_make1(bind(scope, get_tle_by_resno(scope->query->targetList, number)->expr));
	for (int index = 1; index <= list_length(scope->query->rtable); index++)
	{
		if (scope->children[index] != NULL)
			arms = list_concat(arms, output_of(scope->children[index], number));
	}
	return arms;
}

/* One step down from a Var: sets *column if it is a table's, else gives what it stands for. */
List *
tree_sources(Analysis *analysis, Scope *scope, const Var *var, ColumnRead **column)
{
	RangeTblEntry *entry;

	take_step(analysis);
	*column = NULL;
	scope = scope_above(scope, var->varlevelsup);
	entry = rt_fetch(var->varno, scope->query->rtable);
	if (var->varattno <= 0)
		ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
						errmsg("whole rows and system columns may not be read")));
	if (scope->query->setOperations != NULL)
		return output_of(scope, var->varattno);
	if (scope->children[var->varno] != NULL)
		return output_of(scope->children[var->varno], var->varattno);
	if (scope->reads[var->varno] == NULL)
		return list_make1(
			bind(scope, list_nth(compat_entry_expressions(entry), var->varattno - 1)));
	*column = read_column(scope->reads[var->varno], var->varattno);
	return NIL;
}

/* The column that an expression is, through any subqueries; NULL if it computes anything. */
ColumnRead *
tree_column(Analysis *analysis, Scope *scope, Node *expression)
{
	ColumnRead *column;
	List *sources;

	expression = tree_bare(expression);
	if (expression == NULL || !IsA(expression, Var))
		return NULL;
	sources = tree_sources(analysis, scope, (Var *) expression, &column);
	if (list_length(sources) != 1)
		return column;
	return tree_column(analysis, ((Bound *) linitial(sources))->scope,
					   ((Bound *) linitial(sources))->expression);
}

static bool
gather_vars(Node *node, List **vars)
{
	if (node == NULL)
		return false;
	if (IsA(node, Var))
		*vars = lappend(*vars, node);
	return expression_tree_walker(node, gather_vars, vars);
}

List *
tree_vars(Node *expression)
{
	List *vars = NIL;

	(void) gather_vars(expression, &vars);
	return vars;
}

Node *
tree_with_column(Node *test, Node *column)
{
	if (test != NULL && IsA(test, Var))
		return copyObject(column);
	return expression_tree_mutator(test, tree_with_column, column);
}

static bool
gather_constants(Node *node, List **constants)
{
	if (node == NULL)
		return false;
	if (IsA(node, Const))
		*constants = lappend(*constants, node);

	/* Those of a function over columns are its options, such as a unit of time. */
	if (IsA(node, FuncExpr) && tree_vars(node) != NIL)
		return false;
	return !IsA(node, Aggref) && expression_tree_walker(node, gather_constants, constants);
}

List *
tree_constants(Node *test)
{
	List *constants = NIL;

	(void) gather_constants(test, &constants);
	return constants;
}

/* Every column that goes into an expression. */
List *
tree_columns(Analysis *analysis, Scope *scope, Node *expression)
{
	List *columns = NIL;

	foreach_ptr (Var, var, tree_vars(expression))
	{
		ColumnRead *column;

		foreach_ptr (Bound, source, tree_sources(analysis, scope, var, &column))
			columns = list_concat_unique_ptr(
				columns, tree_columns(analysis, source->scope, source->expression));
		if (column != NULL)
			columns = list_append_unique_ptr(columns, column);
	}
	return columns;
}

/* The operands that an expression adds, subtracts or chooses between; NIL if it does none. */
static List *
addends(Node *node)
{
	const char *symbol = tree_operator(node);
	List *results = NIL;

	if (string_equal(symbol, "+") || string_equal(symbol, "-"))
		return ((OpExpr *) node)->args;
	if (IsA(node, CoalesceExpr))
		return ((CoalesceExpr *) node)->args;
	if (IsA(node, FuncExpr) && list_length(tree_vars(node)) > 1 &&
		tree_vars((Node *) list_copy_tail(((FuncExpr *) node)->args, 1)) == NIL)
		return list_make1(linitial(((FuncExpr *) node)->args));
	if (!IsA(node, CaseExpr))
		return NIL;
	foreach_ptr (CaseWhen, branch, ((CaseExpr *) node)->args)
		results = lappend(results, branch->result);
	return lappend(results, ((CaseExpr *) node)->defresult);
}

/* The amounts that an aggregate's argument is made of, constants aside. A product is one. */
List *
tree_terms(Node *expression)
{
	List *operands;
	List *terms = NIL;

	check_stack_depth();
	if (tree_vars(expression) == NIL)
		return NIL;
	operands = addends(tree_bare(expression));
	if (operands == NIL)
		return list_make1(expression);
	foreach_ptr (Node, operand, operands)
		terms = list_concat(terms, tree_terms(operand));
	return terms;
}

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
	*condition =
		(Condition){survey->scope, test, effect, optional, only_column(survey, test), false};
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
	ColumnRead *column;

	if (node == NULL)
		return false;
	take_step(survey->analysis);
	if (IsA(node, Query))
	{
		(void) survey_query(survey->analysis, (Query *) node, survey->scope, NULL);
		return false;
	}
	if (IsA(node, Var))
		(void) tree_sources(survey->analysis, survey->scope, (Var *) node, &column);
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
		lappend(survey->analysis->expressions, bind(survey->scope, node));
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
	Scope *owner = scope_above(scope, entry->ctelevelsup);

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
	take_step(analysis);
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
