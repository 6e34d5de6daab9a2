/*
 * expression.c
 *		Reading and checking one SQL expression.
 *
 * The check runs on the raw parse tree, and admits only the nodes that deparse.c can write.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "catalog/pg_collation.h"
#include "catalog/pg_type.h"
#include "common/hashfn.h"
#include "common/keywords.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "parser/parse_expr.h"
#include "parser/parser.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/hsearch.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "common/attempt.h"
#include "common/errors.h"
#include "common/identity.h"
#include "common/strings.h"
#include "guard/allowed.h"
#include "guard/template.h"

#define MAX_REQUEST_BYTES 65536

typedef struct Reading
{
	const char *text;
	ExpressionSource source;
	Expression *expression;
} Reading;

typedef struct ValueSearch
{
	List *templates;
	List *found;
} ValueSearch;

typedef struct CachedExpression
{
	const char *text;
	Expression *expression;
} CachedExpression;

static void
refuse(const char *what, const char *hint)
{
	ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED), errmsg("%s not allowed", what),
					errhint("%s", hint)));
}

static void
check_column(const ColumnRef *column, ExpressionSource source)
{
	if (!IsA(llast(column->fields), String))
		refuse("\"*\" is", "Name a column.");
	if (source == SOURCE_REQUEST && list_length(column->fields) > 1)
		refuse("qualified names are", "Use a template, or a name from group_by.");
}

static void
check_call(const FuncCall *call, ExpressionSource source)
{
	if (call->over || call->agg_star || call->agg_distinct || call->agg_order || call->agg_filter)
		refuse("aggregates and window functions are",
			   source == SOURCE_REQUEST ? "Use having, or a Metric() template."
										: "Aggregate with a metric, or in a view.");
	if (call->func_variadic)
		refuse("VARIADIC is", "List the arguments.");
	allowed_check_function(call->funcname, source);
}

static void
check_operation(const A_Expr *operation, ExpressionSource source)
{
	if (operation->kind == AEXPR_OP || operation->kind == AEXPR_OP_ANY ||
		operation->kind == AEXPR_OP_ALL)
		allowed_check_operator(operation->name, source);
}

/* (x).f can mean f(x), which would get round the list of functions. */
static void
check_subscripts(const A_Indirection *indirection)
{
	foreach_ptr (Node, step, indirection->indirection)
		if (!IsA(step, A_Indices))
			refuse("selecting a field is", "Make the field a column, in a view.");
}

static void
check_keyword_value(const SQLValueFunction *value)
{
	if (value->op != SVFOP_CURRENT_DATE && value->op != SVFOP_CURRENT_TIMESTAMP &&
		value->op != SVFOP_LOCALTIMESTAMP)
		refuse("values of the session, such as USER, are",
			   "If a column has that name, put it in double quotes.");
}

static bool
check_node(Node *node, void *context)
{
	ExpressionSource source = *(ExpressionSource *) context;

	if (node == NULL)
		return false;
	CHECK_FOR_INTERRUPTS();
	switch (nodeTag(node))
	{
		case T_ColumnRef:
			check_column((ColumnRef *) node, source);
			break;
		case T_FuncCall:
			check_call((FuncCall *) node, source);
			break;
		case T_A_Expr:
			check_operation((A_Expr *) node, source);
			break;
		case T_A_Indirection:
			check_subscripts((A_Indirection *) node);
			break;
		case T_SQLValueFunction:
			check_keyword_value((SQLValueFunction *) node);
			break;
		case T_TypeName:
			allowed_check_type((TypeName *) node, source);
			return false;
		case T_CollateClause:
			if (list_length(((CollateClause *) node)->collname) > 1)
				refuse("qualified collations are", "Use a built-in one, such as \"C\".");
			break;
		case T_SubLink:
			refuse("subqueries are", source == SOURCE_REQUEST
										 ? "Use filters, or a Metric() template."
										 : "Join through an entity, or put the query in a view.");
			break;
		case T_A_ArrayExpr:
		case T_A_Const:
		case T_A_Indices:
		case T_BoolExpr:
		case T_BooleanTest:
		case T_CaseExpr:
		case T_CoalesceExpr:
		case T_List:
		case T_MinMaxExpr:
		case T_NamedArgExpr:
		case T_NullTest:
		case T_ParamRef:
		case T_RowExpr:
		case T_TypeCast:
			break;
		default:
			refuse("this kind of SQL is", "Use operators, CASE, casts and function calls.");
	}
	return raw_expression_tree_walker(node, check_node, context);
}

static bool
collect_references(Node *node, void *context)
{
	Expression *expression = context;
	Reference *reference;

	if (node == NULL || IsA(node, TypeName))
		return false;
	if (IsA(node, ParamRef))
	{
		Assert(expression->templates != NIL);
		reference = list_nth(expression->templates, ((ParamRef *) node)->number - 1);
	}
	else if (IsA(node, ColumnRef))
	{
		reference = palloc0(sizeof(Reference));
		reference->kind = REFERENCE_COLUMN;
		reference->name = strVal(llast(((ColumnRef *) node)->fields));
	}
	else
		return raw_expression_tree_walker(node, collect_references, context);
	expression->references = lappend(expression->references, reference);
	return false;
}

static Expression *
expression_make(Node *tree, List *templates)
{
	Expression *expression = palloc0(sizeof(Expression));

	expression->tree = tree;
	expression->templates = templates;
	(void) collect_references(tree, expression);
	return expression;
}

/* The parser's mode for expressions also takes all that may follow SELECT. */
static Node *
parse_one_expression(const char *sql)
{
	RawStmt *statement = linitial(raw_parser(sql, RAW_PARSE_PLPGSQL_EXPR));
	SelectStmt *select = castNode(SelectStmt, statement->stmt);
	SelectStmt *bare = makeNode(SelectStmt);

	bare->targetList = select->targetList;
	if (list_length(select->targetList) != 1 || !equal(select, bare) ||
		linitial_node(ResTarget, select->targetList)->name != NULL)
		ereport(ERROR, (errcode(ERRCODE_SYNTAX_ERROR), errmsg("this is not one SQL expression"),
						errhint("Write a single value or condition, with no alias or clause.")));
	return linitial_node(ResTarget, select->targetList)->val;
}

/* A layer's expr that is just a word such as "order" or "user" can only mean that column. */
static const char *
quote_lone_keyword(const char *text)
{
	static const char *const values[] = {
		"true", "false", "null", "current_date", "current_timestamp", "localtimestamp"};
	int keyword = ScanKeywordLookup(text, &ScanKeywords);
	const char *word = keyword < 0 ? NULL : GetScanKeyword(keyword, &ScanKeywords);

	if (word == NULL || string_index(word, values, lengthof(values)) >= 0)
		return text;
	return quote_identifier(word);
}

static void
read_expression(void *argument)
{
	Reading *reading = argument;
	const char *text = reading->text;
	int level = NewGUCNestLevel();
	List *templates = NIL;
	Node *tree;

	if (reading->source == SOURCE_LAYER)
		text = quote_lone_keyword(text);
	else if (strlen(text) > MAX_REQUEST_BYTES)
		refuse("conditions of over 64 kB are", "Put long lists of values in filters.");

	/* An asker's settings must not change where the layer's strings end. */
	(void) set_config_option("standard_conforming_strings", "on", PGC_USERSET, PGC_S_SESSION,
							 GUC_ACTION_SAVE, true, 0, false);
	/* The scanner gives notice of cutting the long names that are about to be replaced. */
	(void) set_config_option("client_min_messages", "warning", PGC_USERSET, PGC_S_SESSION,
							 GUC_ACTION_SAVE, true, 0, false);
	tree = parse_one_expression(template_replace_all(text, &templates));
	AtEOXact_GUC(false, level);

	(void) check_node(tree, &reading->source);
	reading->expression = expression_make(tree, templates);
}

Expression *
expression_parse(const char *text, ExpressionSource source, const char **problem)
{
	Reading reading = {.text = text, .source = source};

	*problem = attempt_problem(read_expression, &reading);
	return reading.expression;
}

static uint32
hash_text(const void *key, Size size)
{
	const char *text = *(const char *const *) key;

	return hash_bytes((const unsigned char *) text, (int) strlen(text));
}

static int
compare_texts(const void *a, const void *b, Size size)
{
	return strcmp(*(const char *const *) a, *(const char *const *) b);
}

static Expression *
expression_copy(const Expression *expression)
{
	List *templates = NIL;

	foreach_ptr (Reference, template, expression->templates)
	{
		Reference *copy = palloc(sizeof(Reference));

		*copy = *template;
		copy->name = pstrdup(template->name);
		copy->group_by = template->group_by ? pstrdup(template->group_by) : NULL;
		templates = lappend(templates, copy);
	}
	return expression_make(copyObjectImpl(expression->tree), templates);
}

/* A text reads the same under any layer, so entries are never out of date. */
const Expression *
expression_of_layer(const char *text)
{
	static HTAB *cache = NULL;
	HASHCTL shape = {.keysize = sizeof(const char *),
					 .entrysize = sizeof(CachedExpression),
					 .hash = hash_text,
					 .match = compare_texts};
	CachedExpression *cached;
	Expression *expression;
	const char *problem;
	MemoryContext caller;

	if (cache == NULL)
		cache = hash_create("metric_agent expressions", 256, &shape,
							HASH_ELEM | HASH_FUNCTION | HASH_COMPARE);
	cached = hash_search(cache, &text, HASH_FIND, NULL);
	if (cached != NULL)
		return cached->expression;

	expression = expression_parse(text, SOURCE_LAYER, &problem);
	if (expression == NULL)
		ereport(ERROR, (errcode(ERRCODE_METRIC_INVALID_LAYER),
						errmsg("the layer holds SQL that cannot be used"), errdetail("%s", problem),
						errhint("Load the layer again.")));
	caller = MemoryContextSwitchTo(TopMemoryContext);
	text = pstrdup(text);
	expression = expression_copy(expression);
	MemoryContextSwitchTo(caller);
	cached = hash_search(cache, &text, HASH_ENTER, NULL);
	cached->expression = expression;
	return expression;
}

static List *
add_conjuncts(List *conjuncts, Node *node, List *templates)
{
	check_stack_depth();
	if (!is_andclause(node))
		return lappend(conjuncts, expression_make(node, templates));
	foreach_ptr (Node, operand, ((BoolExpr *) node)->args)
		conjuncts = add_conjuncts(conjuncts, operand, templates);
	return conjuncts;
}

List *
expression_conjuncts(const Expression *expression)
{
	return add_conjuncts(NIL, expression->tree, expression->templates);
}

static Node *
without_casts(Node *node)
{
	while (node != NULL && IsA(node, TypeCast))
		node = ((TypeCast *) node)->arg;
	return node;
}

static void
add_named_value(ValueSearch *search, Node *name, Node *value)
{
	const A_Const *constant = (A_Const *) without_casts(value);
	NamedValue *named = palloc0(sizeof(NamedValue));

	name = without_casts(name);
	if (!IsA(constant, A_Const) || constant->isnull ||
		!(IsA(name, ParamRef) || IsA(name, ColumnRef)))
		return;
	named->reference = linitial(expression_make(name, search->templates)->references);
	if (IsA(&constant->val, String))
		named->text = constant->val.sval.sval;
	if (IsA(&constant->val, Integer))
		named->text = psprintf("%d", constant->val.ival.ival);
	if (named->text != NULL && named->reference->kind != REFERENCE_METRIC)
		search->found = lappend(search->found, named);
}

static bool
find_named_values(Node *node, void *search)
{
	const A_Expr *test = (A_Expr *) node;
	bool is_equality;

	if (node == NULL)
		return false;
	is_equality = IsA(node, A_Expr) && test->lexpr && strcmp(strVal(llast(test->name)), "=") == 0;
	if (is_equality && test->kind == AEXPR_OP)
	{
		add_named_value(search, test->lexpr, test->rexpr);
		add_named_value(search, test->rexpr, test->lexpr);
	}
	if (is_equality && test->kind == AEXPR_IN)
	{
		foreach_ptr (Node, value, (List *) test->rexpr)
			add_named_value(search, test->lexpr, value);
	}
	return raw_expression_tree_walker(node, find_named_values, search);
}

List *
expression_named_values(const Expression *expression)
{
	ValueSearch search = {expression->templates, NIL};

	(void) find_named_values(expression->tree, &search);
	return search.found;
}

const char *
expression_bare_column(const Expression *expression)
{
	const Reference *reference;

	if (!IsA(expression->tree, ColumnRef) && !IsA(expression->tree, ParamRef))
		return NULL;
	reference = linitial(expression->references);
	return reference->kind == REFERENCE_COLUMN ? reference->name : NULL;
}

static Node *
typed_null_for_column(ParseState *state, ColumnRef *column)
{
	Oid table = *(Oid *) state->p_ref_hook_state;
	const char *name = strVal(llast(column->fields));
	AttrNumber number = get_attnum(table, name);
	Oid type;
	int32 modifier;
	Oid collation;

	if (number == InvalidAttrNumber)
		ereport(ERROR, (errcode(ERRCODE_UNDEFINED_COLUMN),
						errmsg("column \"%s\" of relation \"%s\" does not exist", name,
							   get_rel_name(table))));
	get_atttypetypmodcoll(table, number, &type, &modifier, &collation);
	type = getBaseTypeAndTypmod(type, &modifier);

	/* Literals are read as this type with the asker's own rights, here and in validation. */
	if (!allowed_type_is_inert(type))
		return (Node *) makeNullConst(type_is_array(type) ? TEXTARRAYOID : TEXTOID, -1,
									  DEFAULT_COLLATION_OID);
	return (Node *) makeNullConst(type, modifier, collation);
}

Oid
expression_type(TableName table, const char *text)
{
	const Expression *expression = expression_of_layer(text);
	Oid relation = get_relname_relid(table.name, get_namespace_oid(table.schema, true));
	ParseState *state = make_parsestate(NULL);
	Node *typed;

	if (!OidIsValid(relation))
		ereport(ERROR, (errcode(ERRCODE_UNDEFINED_TABLE),
						errmsg("relation \"%s.%s\" does not exist", table.schema, table.name)));
	state->p_pre_columnref_hook = typed_null_for_column;
	state->p_ref_hook_state = &relation;
	if (IsA(expression->tree, ColumnRef))
		typed = typed_null_for_column(state, (ColumnRef *) expression->tree);
	else
	{
		/* The role stays the same; this pins search_path. */
		Identity previous = identity_assume(GetUserId());

		typed = transformExpr(state, copyObjectImpl(expression->tree), EXPR_KIND_SELECT_TARGET);
		identity_restore(previous);
	}
	free_parsestate(state);
	return exprType(typed) == UNKNOWNOID ? TEXTOID : getBaseType(exprType(typed));
}
