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
#include "parser/parse_type.h"
#include "parser/parser.h"
#include "utils/catcache.h"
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
only_computes(const char *name)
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
		all_plain &= form->oid < FirstNormalObjectId && form->prokind == PROKIND_FUNCTION &&
					 !form->proretset && form->provolatile != PROVOLATILE_VOLATILE;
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
		(LISTED(plain, stable_layer_functions) || only_computes(plain)))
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
