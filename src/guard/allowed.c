/*
 * allowed.c
 *		The functions, operators and types that checked SQL may name.
 *
 * The layer's SQL runs with the rights of whoever asks, a superuser perhaps, so it may only compute
 * values. A request's runs with the reader's, and must also be unable to make a large value from a
 * short text: hence no repeat, lpad, replace, format, power or char(n).
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/transam.h"
#include "catalog/namespace.h"
#include "catalog/pg_namespace.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "nodes/nodeFuncs.h"
#include "parser/parse_type.h"
#include "parser/parser.h"
#include "utils/catcache.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "common/strings.h"
#include "guard/allowed.h"

#define LISTED(name, names) (string_index((name), (names), lengthof(names)) >= 0)

static const char *const request_functions[] = {
	"abs",
	"age",
	"btrim",
	"ceil",
	"ceiling",
	"char_length",
	"concat",
	"date",
	"date_bin",
	"date_part",
	"date_trunc",
	"extract",
	"floor",
	"initcap",
	"left",
	"length",
	"like_escape",
	"lower",
	"ltrim",
	"make_date",
	"make_interval",
	"make_timestamp",
	"mod",
	"now",
	"overlaps",
	"position",
	"right",
	"round",
	"rtrim",
	"sign",
	"similar_to_escape",
	"split_part",
	"starts_with",
	"strpos",
	"substr",
	"substring",
	"timezone",
	"to_char",
	"to_date",
	"to_timestamp",
	"trunc",
	"upper",
};

/* Not immutable in any form, but only because they read a setting or call an output function. */
static const char *const stable_layer_functions[] = {
	"array_to_json",	"array_to_string",	 "concat_ws",		  "convert_from",
	"convert_to",		"date_add",			 "date_subtract",	  "format",
	"json_build_array", "json_build_object", "jsonb_build_array", "jsonb_build_object",
	"make_timestamptz", "to_json",			 "to_jsonb",		  "to_number",
};

static const char *const request_operators[] = {
	"=", "<>", "<",	 "<=",	">",   ">=",   "+", "-",  "*",	"/",
	"%", "||", "~~", "!~~", "~~*", "!~~*", "~", "!~", "~*", "!~*",
};

static const char *const request_types[] = {
	"bool",	   "date", "float4", "float8",	  "int2",		 "int4", "int8",	"interval",
	"numeric", "text", "time",	 "timestamp", "timestamptz", "uuid", "varchar",
};

/* Left out are the types whose input or output reads the catalogs, such as regclass. */
static const char *const further_layer_types[] = {
	"bit",		 "bpchar", "bytea",	  "cidr",	  "daterange", "inet",	   "int4range",
	"int8range", "json",   "jsonb",	  "jsonpath", "macaddr",   "money",	   "numrange",
	"point",	 "timetz", "tsquery", "tsrange",  "tstzrange", "tsvector", "varbit",
};

/* NULL if the name is qualified by any schema but pg_catalog. */
static const char *
built_in_name(const List *name)
{
	if (list_length(name) == 1 ||
		(list_length(name) == 2 && strcmp(strVal(linitial(name)), "pg_catalog") == 0))
		return strVal(llast(name));
	return NULL;
}

static void
refuse(const char *kind, const List *name, ExpressionSource source, const char *const *allowed,
	   int count)
{
	const char *shown = built_in_name(name) ? built_in_name(name) : NameListToString((List *) name);
	List *names = NIL;

	for (int i = 0; i < count; i++)
		names = strings_append(names, allowed[i]);
	ereport(ERROR,
			(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			 errmsg("the %s %s is not allowed", kind, shown),
			 source == SOURCE_REQUEST
				 ? errhint("A request may use %s.", strings_prose(names, "and"))
				 : errhint("A layer may use what is built into PostgreSQL and computes one value "
						   "from one row. Put anything else in a view.")));
}

/*
 * Which form of a function a call means is unknown before analysis, so all of them must be plain.
 * The stable forms of an immutable function differ only by reading the time zone or the like.
 */
static bool
only_computes(const char *name, bool over_rows)
{
	CatCList *forms = SearchSysCacheList1(PROCNAMEARGSNSP, CStringGetDatum(name));
	bool some_immutable = false;
	bool all_plain = true;

	for (int i = 0; i < forms->n_members; i++)
	{
		Form_pg_proc form = (Form_pg_proc) GETSTRUCT(&forms->members[i]->tuple);

		if (form->pronamespace != PG_CATALOG_NAMESPACE)
			continue;
		some_immutable |= form->provolatile == PROVOLATILE_IMMUTABLE;
		all_plain &= form->oid < FirstNormalObjectId && form->provolatile != PROVOLATILE_VOLATILE &&
					 (over_rows || (form->prokind == PROKIND_FUNCTION && !form->proretset));
	}
	ReleaseSysCacheList(forms);
	return some_immutable && all_plain && strncmp(name, "pg_", 3) != 0;
}

void
allowed_check_function(const List *name, ExpressionSource source)
{
	const char *plain = built_in_name(name);

	if (plain != NULL && LISTED(plain, request_functions))
		return;
	if (plain != NULL && source == SOURCE_LAYER &&
		(LISTED(plain, stable_layer_functions) || only_computes(plain, false)))
		return;
	refuse("function", name, source, request_functions, lengthof(request_functions));
}

void
allowed_check_operator(const List *name, ExpressionSource source)
{
	const char *plain = built_in_name(name);

	if (plain == NULL || (source == SOURCE_REQUEST && !LISTED(plain, request_operators)))
		refuse("operator", name, source, request_operators, lengthof(request_operators));
}

void
allowed_check_type(TypeName *type, ExpressionSource source)
{
	const char *plain = built_in_name(type->names);
	Oid oid;
	int32 modifier;

	if (plain == NULL || type->setof ||
		!(LISTED(plain, request_types) ||
		  (source == SOURCE_LAYER && LISTED(plain, further_layer_types))))
		refuse("type", type->names, source, request_types, lengthof(request_types));
	type->names = SystemFuncName(pstrdup(plain));

	/* A bad modifier, as in numeric(0), is better found now than when the SQL is written. */
	typenameTypeIdAndMod(NULL, type, &oid, &modifier);
}

bool
allowed_type_is_inert(Oid type)
{
	Oid element = type_is_array(type) ? get_element_type(type) : type;

	/* Only a superuser can create a base type. */
	return element < FirstNormalObjectId || get_typtype(element) == TYPTYPE_BASE ||
		   get_typtype(element) == TYPTYPE_ENUM;
}

static void
check_select_relation(const RangeVar *relation)
{
	const char *first = relation->schemaname ? relation->schemaname : relation->relname;

	if (strncmp(first, "pg_", 3) == 0 || string_equal(relation->schemaname, "information_schema") ||
		string_equal(relation->schemaname, "metric_agent"))
		ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
						errmsg("the system table %s is not allowed", relation->relname)));
}

static void
check_select_function(const List *name)
{
	static const char *const clocks[] = {"pg_last_xact_replay_timestamp", "statement_timestamp",
										 "transaction_timestamp"};
	const char *plain = built_in_name(name);

	if (plain == NULL || !(LISTED(plain, clocks) || only_computes(plain, true)))
		allowed_check_function(name, SOURCE_LAYER);
}

/* Where t is a function in FROM, t.f can mean f(t); and (x).f always can. */
static void
check_field_as_function(Node *field)
{
	List *name = IsA(field, String) ? SystemFuncName(strVal(field)) : NIL;

	if (name != NIL && FuncnameGetCandidates(name, 1, NIL, true, true, false, true) != NULL)
		check_select_function(name);
}

static bool
check_select_node(Node *node, void *calls_in_from)
{
	if (node == NULL)
		return false;
	if (IsA(node, FuncCall))
		check_select_function(((FuncCall *) node)->funcname);
	else if (IsA(node, A_Expr))
		allowed_check_operator(((A_Expr *) node)->name, SOURCE_LAYER);
	else if (IsA(node, SubLink) && ((SubLink *) node)->operName != NIL)
		allowed_check_operator(((SubLink *) node)->operName, SOURCE_LAYER);
	else if (IsA(node, SortBy) && ((SortBy *) node)->useOp != NIL)
		allowed_check_operator(((SortBy *) node)->useOp, SOURCE_LAYER);
	else if (IsA(node, TypeName))
		allowed_check_type((TypeName *) node, SOURCE_LAYER);
	else if (IsA(node, RangeVar))
		check_select_relation((RangeVar *) node);
	else if (IsA(node, RangeTableSample))
		check_select_function(((RangeTableSample *) node)->method);
	else if (IsA(node, ColumnRef) && *(bool *) calls_in_from &&
			 list_length(((ColumnRef *) node)->fields) > 1)
		check_field_as_function(llast(((ColumnRef *) node)->fields));
	else if (IsA(node, A_Indirection))
	{
		foreach_ptr (Node, step, ((A_Indirection *) node)->indirection)
			check_field_as_function(step);
	}
	return raw_expression_tree_walker(node, check_select_node, calls_in_from);
}

static bool
has_call_in_from(Node *node, void *context)
{
	return node != NULL && (IsA(node, RangeFunction) ||
							raw_expression_tree_walker(node, has_call_in_from, context));
}

void
allowed_check_select(Node *select)
{
	bool calls_in_from = has_call_in_from(select, NULL);

	(void) check_select_node(select, &calls_in_from);
}
