/*
 * deparse.c
 *		Writing a checked expression back as SQL.
 *
 * People read the result on the card, so parentheses appear only where precedence needs them.
 * Every node here has passed the check in expression.c.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "parser/parse_type.h"
#include "utils/builtins.h"

#include "common/strings.h"
#include "guard/expression.h"

/* Loosest first, as in the grammar. IS, the comparisons, IN, LIKE and BETWEEN never chain here. */
typedef enum Binding
{
	BINDS_OR,
	BINDS_AND,
	BINDS_NOT,
	BINDS_TEST,
	BINDS_OPERATOR,
	BINDS_SUM,
	BINDS_PRODUCT,
	BINDS_POWER,
	BINDS_SIGN,
	BINDS_TERM
} Binding;

typedef struct Fragment
{
	const char *sql;
	Binding binding;
} Fragment;

typedef struct Deparser
{
	const Expression *expression;
	DivisionStyle division;
	ReferenceWriter writer;
	void *context;
} Deparser;

static Fragment write_node(const Deparser *deparser, Node *node);

static Fragment
term(const char *sql)
{
	return (Fragment){sql, BINDS_TERM};
}

/* The node's SQL, binding at least so tightly. */
static const char *
operand(const Deparser *deparser, Node *node, Binding needed)
{
	Fragment fragment = write_node(deparser, node);

	return fragment.binding < needed ? psprintf("(%s)", fragment.sql) : fragment.sql;
}

static const char *
argument(const Deparser *deparser, Node *node)
{
	return write_node(deparser, node).sql;
}

static const char *
operands(const Deparser *deparser, const List *nodes, const char *separator, Binding needed)
{
	List *texts = NIL;

	foreach_ptr (Node, node, nodes)
		texts = strings_append(texts, operand(deparser, node, needed));
	return strings_join(texts, separator);
}

static Fragment
call(const Deparser *deparser, const char *name, const List *arguments)
{
	return term(psprintf("%s(%s)", name, operands(deparser, arguments, ", ", BINDS_OR)));
}

static bool
is_constant(const Node *node, NodeTag kind)
{
	const A_Const *constant = (const A_Const *) node;

	return IsA(node, A_Const) && !constant->isnull && nodeTag(&constant->val) == kind;
}

static Fragment
write_constant(const A_Const *constant)
{
	const char *number;

	if (constant->isnull)
		return term("NULL");
	if (IsA(&constant->val, Boolean))
		return term(constant->val.boolval.boolval ? "true" : "false");
	if (IsA(&constant->val, String))
		return term(quote_literal_cstr(constant->val.sval.sval));
	if (IsA(&constant->val, BitString))
		return term(psprintf("%c%s", constant->val.bsval.bsval[0],
							 quote_literal_cstr(constant->val.bsval.bsval + 1)));
	number = IsA(&constant->val, Integer) ? psprintf("%d", constant->val.ival.ival)
										  : constant->val.fval.fval;
	return (Fragment){number, number[0] == '-' ? BINDS_SIGN : BINDS_TERM};
}

static Fragment
write_reference(const Deparser *deparser, Node *node)
{
	Reference column = {.kind = REFERENCE_COLUMN};
	const Reference *reference = &column;

	if (IsA(node, ParamRef))
		reference = list_nth(deparser->expression->templates, ((ParamRef *) node)->number - 1);
	else
		column.name = strVal(llast(((ColumnRef *) node)->fields));
	return term(deparser->writer(reference, deparser->context));
}

static Binding
operator_binding(const char *name)
{
	static const char *const comparisons[] = {"=", "<>", "<", "<=", ">", ">="};

	if (string_index(name, comparisons, lengthof(comparisons)) >= 0)
		return BINDS_TEST;
	if (name[1] != '\0')
		return BINDS_OPERATOR;
	if (strchr("+-", name[0]))
		return BINDS_SUM;
	if (strchr("*/%", name[0]))
		return BINDS_PRODUCT;
	return name[0] == '^' ? BINDS_POWER : BINDS_OPERATOR;
}

/* Whether the text alone shows that a value is no integer, as in 1.5 or x * 100.0. */
static bool
is_fractional(const Node *node)
{
	const A_Expr *product = (const A_Expr *) node;

	if (IsA(node, A_Expr) && product->kind == AEXPR_OP && product->lexpr != NULL &&
		strcmp(strVal(llast(product->name)), "*") == 0)
		node = is_constant(product->lexpr, T_Float) ? product->lexpr : product->rexpr;
	return is_constant(node, T_Float) && strchr(((const A_Const *) node)->val.fval.fval, '.');
}

static bool
is_never_zero(const Node *node)
{
	const A_Const *constant = (const A_Const *) node;
	const A_Expr *guard = (const A_Expr *) node;

	if (is_constant(node, T_Integer))
		return constant->val.ival.ival != 0;
	if (is_constant(node, T_Float))
		return strtod(constant->val.fval.fval, NULL) != 0;
	return IsA(node, A_Expr) && guard->kind == AEXPR_NULLIF &&
		   is_constant(guard->rexpr, T_Integer) && ((A_Const *) guard->rexpr)->val.ival.ival == 0;
}

/* Multiplying by 1.0 makes an integer numeric and, unlike a cast, leaves other types alone. */
static Fragment
write_exact_division(const Deparser *deparser, const A_Expr *division, const char *name)
{
	bool may_truncate =
		name[0] == '/' && !is_fractional(division->lexpr) && !is_fractional(division->rexpr);
	const char *dividend = operand(deparser, division->lexpr, BINDS_PRODUCT);
	const char *divisor = is_never_zero(division->rexpr)
							  ? operand(deparser, division->rexpr, BINDS_POWER)
							  : psprintf("NULLIF(%s, 0)", argument(deparser, division->rexpr));

	return (Fragment){psprintf("%s%s %s %s", dividend, may_truncate ? " * 1.0" : "", name, divisor),
					  BINDS_PRODUCT};
}

static Fragment
write_prefix(const Deparser *deparser, const char *name, Node *value)
{
	const char *sql = operand(deparser, value, BINDS_TERM);

	if (operator_binding(name) == BINDS_SUM)
		return (Fragment){psprintf("%s%s", name, sql), BINDS_SIGN};
	return term(psprintf("(%s %s)", name, sql));
}

static Fragment
write_infix(const Deparser *deparser, const A_Expr *operation, const char *name, Binding binding)
{
	Binding left_binding = binding == BINDS_TEST ? BINDS_OPERATOR : binding;
	const char *left = operand(deparser, operation->lexpr, left_binding);
	const char *right = operand(deparser, operation->rexpr, binding + 1);

	return (Fragment){psprintf("%s %s %s", left, name, right), binding};
}

static Fragment
write_operator(const Deparser *deparser, const A_Expr *operation, const char *name)
{
	if (operation->lexpr == NULL)
		return write_prefix(deparser, name, operation->rexpr);
	if (deparser->division == DIVISION_EXACT && (strcmp(name, "/") == 0 || strcmp(name, "%") == 0))
		return write_exact_division(deparser, operation, name);
	return write_infix(deparser, operation, name, operator_binding(name));
}

/* A test whose right side is a list, or an array after ANY or ALL. */
static Fragment
write_list_test(const Deparser *deparser, const A_Expr *test, const char *name)
{
	bool has_array = test->kind == AEXPR_OP_ANY || test->kind == AEXPR_OP_ALL;
	const char *left = operand(deparser, test->lexpr, has_array ? BINDS_TERM : BINDS_OPERATOR);
	const char *right;

	if (has_array)
		right =
			call(deparser, test->kind == AEXPR_OP_ANY ? "ANY " : "ALL ", list_make1(test->rexpr))
				.sql;
	else if (test->kind == AEXPR_IN)
		right = call(deparser, "", (List *) test->rexpr).sql;
	else
		right = operands(deparser, (List *) test->rexpr, " AND ", BINDS_OPERATOR);
	return (Fragment){psprintf("%s %s %s", left, name, right), BINDS_TEST};
}

static Fragment
write_operation(const Deparser *deparser, const A_Expr *operation)
{
	const char *name = strVal(llast(operation->name));
	bool negated = name[0] == '!' || strcmp(name, "<>") == 0;

	switch (operation->kind)
	{
		case AEXPR_OP:
		case AEXPR_SIMILAR:
			return write_operator(deparser, operation, name);
		case AEXPR_DISTINCT:
			return write_infix(deparser, operation, "IS DISTINCT FROM", BINDS_TEST);
		case AEXPR_NOT_DISTINCT:
			return write_infix(deparser, operation, "IS NOT DISTINCT FROM", BINDS_TEST);
		case AEXPR_LIKE:
			return write_infix(deparser, operation, negated ? "NOT LIKE" : "LIKE", BINDS_TEST);
		case AEXPR_ILIKE:
			return write_infix(deparser, operation, negated ? "NOT ILIKE" : "ILIKE", BINDS_TEST);
		case AEXPR_NULLIF:
			return call(deparser, "NULLIF", list_make2(operation->lexpr, operation->rexpr));
		case AEXPR_IN:
			return write_list_test(deparser, operation, negated ? "NOT IN" : "IN");
		default:
			/* For the four kinds of BETWEEN, the parser has put the keywords in the name. */
			return write_list_test(deparser, operation, name);
	}
}

static Fragment
write_logic(const Deparser *deparser, const BoolExpr *logic)
{
	if (logic->boolop == AND_EXPR)
		return (Fragment){operands(deparser, logic->args, " AND ", BINDS_AND), BINDS_AND};
	if (logic->boolop == OR_EXPR)
		return (Fragment){operands(deparser, logic->args, " OR ", BINDS_OR), BINDS_OR};
	return (Fragment){psprintf("NOT %s", operand(deparser, linitial(logic->args), BINDS_NOT)),
					  BINDS_NOT};
}

static Fragment
write_is(const Deparser *deparser, Node *node)
{
	static const char *const truths[] = {
		[IS_TRUE] = "TRUE",			  [IS_NOT_TRUE] = "NOT TRUE", [IS_FALSE] = "FALSE",
		[IS_NOT_FALSE] = "NOT FALSE", [IS_UNKNOWN] = "UNKNOWN",	  [IS_NOT_UNKNOWN] = "NOT UNKNOWN"};
	Expr *value;
	const char *test;

	if (IsA(node, NullTest))
	{
		value = ((NullTest *) node)->arg;
		test = ((NullTest *) node)->nulltesttype == IS_NULL ? "NULL" : "NOT NULL";
	}
	else
	{
		value = ((BooleanTest *) node)->arg;
		test = truths[((BooleanTest *) node)->booltesttype];
	}
	return (Fragment){psprintf("%s IS %s", operand(deparser, (Node *) value, BINDS_OPERATOR), test),
					  BINDS_TEST};
}

static Fragment
write_case(const Deparser *deparser, const CaseExpr *choice)
{
	StringInfo sql = makeStringInfo();

	appendStringInfoString(sql, "CASE");
	if (choice->arg != NULL)
		appendStringInfo(sql, " %s", argument(deparser, (Node *) choice->arg));
	foreach_ptr (CaseWhen, branch, choice->args)
	{
		appendStringInfo(sql, " WHEN %s", argument(deparser, (Node *) branch->expr));
		appendStringInfo(sql, " THEN %s", argument(deparser, (Node *) branch->result));
	}
	if (choice->defresult != NULL)
		appendStringInfo(sql, " ELSE %s", argument(deparser, (Node *) choice->defresult));
	appendStringInfoString(sql, " END");
	return term(sql->data);
}

static Fragment
write_cast(const Deparser *deparser, const TypeCast *cast)
{
	const char *value = argument(deparser, cast->arg);
	const char *name;
	Oid type;
	int32 modifier;

	typenameTypeIdAndMod(NULL, cast->typeName, &type, &modifier);
	if (modifier >= 0 ||
		(type != DATEOID && type != TIMESTAMPOID && type != TIMESTAMPTZOID && type != INTERVALOID))
		return term(psprintf("CAST(%s AS %s)", value, format_type_with_typemod(type, modifier)));

	name = strVal(llast(cast->typeName->names));
	if (is_constant(cast->arg, T_String))
		return term(psprintf("%s %s", name, value));
	return term(psprintf("CAST(%s AS %s)", value, name));
}

/* EXTRACT takes its field as a word or a string; any word that is no field stays a string. */
static const char *
extract_field(const char *field)
{
	static const char *const fields[] = {"year", "quarter", "month",  "week",	"day", "hour",
										 "dow",	 "isodow",	"minute", "second", "doy", "epoch"};

	return string_index(field, fields, lengthof(fields)) >= 0 ? field : quote_literal_cstr(field);
}

static Fragment
write_function(const Deparser *deparser, const FuncCall *function)
{
	static const char *const callable_keywords[] = {"left", "right", "substring"};
	const char *name = strVal(llast(function->funcname));
	List *arguments = function->args;
	bool has_syntax = function->funcformat == COERCE_SQL_SYNTAX && list_length(arguments) == 2;

	if (has_syntax && strcmp(name, "extract") == 0)
		return term(psprintf("EXTRACT(%s FROM %s)",
							 extract_field(linitial_node(A_Const, arguments)->val.sval.sval),
							 argument(deparser, lsecond(arguments))));
	if (has_syntax && strcmp(name, "timezone") == 0)
		return term(
			psprintf("(%s)", operands(deparser, list_make2(lsecond(arguments), linitial(arguments)),
									  " AT TIME ZONE ", BINDS_TERM)));
	if (string_index(name, callable_keywords, lengthof(callable_keywords)) < 0)
		name = quote_identifier(name);
	return call(deparser, name, arguments);
}

static Fragment
write_subscripts(const Deparser *deparser, const A_Indirection *indirection)
{
	StringInfo sql = makeStringInfo();

	appendStringInfo(sql, "(%s)", argument(deparser, indirection->arg));
	foreach_ptr (A_Indices, indices, indirection->indirection)
	{
		appendStringInfo(sql, "[%s%s", indices->lidx ? argument(deparser, indices->lidx) : "",
						 indices->is_slice ? ":" : "");
		appendStringInfo(sql, "%s]", indices->uidx ? argument(deparser, indices->uidx) : "");
	}
	return term(sql->data);
}

static Fragment
write_collation(const Deparser *deparser, const CollateClause *clause)
{
	return term(psprintf("(%s COLLATE %s)", operand(deparser, clause->arg, BINDS_TERM),
						 quote_identifier(strVal(llast(clause->collname)))));
}

static Fragment
write_named_argument(const Deparser *deparser, const NamedArgExpr *named)
{
	return term(psprintf("%s => %s", quote_identifier(named->name),
						 argument(deparser, (Node *) named->arg)));
}

static Fragment
write_clock(const SQLValueFunction *clock)
{
	if (clock->op == SVFOP_CURRENT_DATE)
		return term("CURRENT_DATE");
	return term(clock->op == SVFOP_LOCALTIMESTAMP ? "LOCALTIMESTAMP" : "CURRENT_TIMESTAMP");
}

static Fragment
write_node(const Deparser *deparser, Node *node)
{
	check_stack_depth();
	CHECK_FOR_INTERRUPTS();
	switch (nodeTag(node))
	{
		case T_A_Const:
			return write_constant((A_Const *) node);
		case T_ColumnRef:
		case T_ParamRef:
			return write_reference(deparser, node);
		case T_A_Expr:
			return write_operation(deparser, (A_Expr *) node);
		case T_BoolExpr:
			return write_logic(deparser, (BoolExpr *) node);
		case T_NullTest:
		case T_BooleanTest:
			return write_is(deparser, node);
		case T_CaseExpr:
			return write_case(deparser, (CaseExpr *) node);
		case T_TypeCast:
			return write_cast(deparser, (TypeCast *) node);
		case T_FuncCall:
			return write_function(deparser, (FuncCall *) node);
		case T_CoalesceExpr:
			return call(deparser, "COALESCE", ((CoalesceExpr *) node)->args);
		case T_MinMaxExpr:
			return call(deparser, ((MinMaxExpr *) node)->op == IS_LEAST ? "LEAST" : "GREATEST",
						((MinMaxExpr *) node)->args);
		case T_RowExpr:
			return call(deparser, "ROW", ((RowExpr *) node)->args);
		case T_A_ArrayExpr:
			return term(psprintf(
				"ARRAY[%s]", operands(deparser, ((A_ArrayExpr *) node)->elements, ", ", BINDS_OR)));
		case T_A_Indirection:
			return write_subscripts(deparser, (A_Indirection *) node);
		case T_CollateClause:
			return write_collation(deparser, (CollateClause *) node);
		case T_NamedArgExpr:
			return write_named_argument(deparser, (NamedArgExpr *) node);
		case T_SQLValueFunction:
			return write_clock((SQLValueFunction *) node);
		default:
			elog(ERROR, "unrecognized node type: %d", (int) nodeTag(node));
	}
}

char *
expression_write(const Expression *expression, DivisionStyle division, ReferenceWriter writer,
				 void *context)
{
	Deparser deparser = {expression, division, writer, context};

	return pstrdup(operand(&deparser, expression->tree, BINDS_TERM));
}
