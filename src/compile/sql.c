/*
 * sql.c
 *		Names, literals, conditions and WITH queries. Text from outside gets into SQL only here.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "parser/parse_coerce.h"
#include "utils/builtins.h"

#include "common/strings.h"
#include "compile/sql.h"

Build *
build_create(Asker *asker, const Clearance *clearance, Dialect dialect)
{
	Build *build = palloc(sizeof(Build));

	*build = (Build){.asker = asker, .clearance = clearance, .dialect = dialect};
	return build;
}

/* Notes that the statement reads a table, and returns its name in SQL. */
const char *
build_table(Build *build, TableName table)
{
	bool is_new = true;

	foreach_ptr (TableName, known, build->tables)
		is_new &=
			!string_equal(known->schema, table.schema) || !string_equal(known->name, table.name);
	if (is_new)
		build->tables =
			lappend(build->tables, memcpy(palloc(sizeof(table)), &table, sizeof(table)));
	return table_name_sql(table);
}

/*
 * Adds a WITH query and returns the name that it got. A wrapper ships an aggregate only when it is
 * planned on its own, which MATERIALIZED ensures.
 */
const char *
build_query(Build *build, const char *name, const char *sql)
{
	const char *relation = sql_new_name(&build->relations, name);
	const char *fence = build->dialect == DIALECT_WRAPPER ? "MATERIALIZED " : "";

	build->queries =
		lappend(build->queries, psprintf("%s AS %s(" SQL_BREAK "%s\n)", relation, fence, sql));
	return relation;
}

Statement *
build_statement(const Build *build, const char *sql)
{
	Statement *statement = palloc0(sizeof(Statement));

	statement->sql =
		build->queries ? psprintf("WITH %s\n%s", strings_join(build->queries, ", "), sql) : sql;
	statement->dialect = build->dialect;
	statement->tables = build->tables;
	statement->rollups = build->rollups;
	statement->places_column = -1;
	statement->snapshot_column = -1;
	return statement;
}

/* A quoted identifier like the one wanted, short enough to survive and not yet taken. */
const char *
sql_new_name(List **taken, const char *wanted)
{
	const char *stem = strlen(wanted) < NAMEDATALEN - 6 ? wanted : "c";
	const char *name = stem;

	for (int suffix = 2; strings_contain(*taken, name); suffix++)
		name = psprintf("%s_%d", stem, suffix);
	*taken = strings_append(*taken, name);
	return quote_identifier(name);
}

const char *
sql_as(const char *value, const char *name)
{
	return strcmp(value, name) == 0 ? value : psprintf("%s AS %s", value, name);
}

const char *
sql_column(const char *relation, const char *name)
{
	return psprintf("%s.%s", relation, name);
}

static bool
is_plain_number(const char *text)
{
	const char *digits = text + (text[0] == '-');
	const char *rest = digits + strspn(digits, "0123456789");

	if (rest > digits && rest[0] == '.')
		rest += 1 + strspn(rest + 1, "0123456789");
	return rest > digits && rest[0] == '\0';
}

/* A quoted literal takes the type of what it is compared with; no real equals a bare 0.1. */
const char *
sql_literal(const char *text, Oid type)
{
	if (type != MONEYOID && type != FLOAT4OID && is_plain_number(text) &&
		TypeCategory(type) == TYPCATEGORY_NUMERIC)
		return text;
	return quote_literal_cstr(text);
}

/* Conditions here bind at least as tightly as AND. */
const char *
sql_all(const List *conditions)
{
	return conditions ? strings_join(conditions, " AND ") : "true";
}

const char *
sql_any(const List *conditions)
{
	if (list_length(conditions) > 1)
		return psprintf("(%s)", strings_join(conditions, " OR "));
	return conditions ? linitial(conditions) : "false";
}

const char *
sql_where(const List *conditions, const char *line_break)
{
	if (conditions == NIL)
		return "";
	return psprintf("%sWHERE %s", line_break,
					strings_join(conditions, psprintf("%s  AND ", line_break)));
}

/* The body of a WITH query, grouped by its first few columns. */
const char *
sql_select(const List *columns, const char *from, int group_keys)
{
	StringInfoData sql;

	initStringInfo(&sql);
	appendStringInfo(&sql, "SELECT %s" SQL_BREAK "%s",
					 strings_join(columns, "," SQL_BREAK "       "), from);
	for (int key = 1; key <= group_keys; key++)
		appendStringInfo(&sql, "%s%d", key == 1 ? SQL_BREAK "GROUP BY " : ", ", key);
	return sql.data;
}

const char *
sql_quotient(const char *dividend, const char *divisor)
{
	return psprintf("(%s::numeric / NULLIF(%s, 0))", dividend, divisor);
}

static const char *
sql_membership(const char *value, Oid type, const List *values, bool negated)
{
	List *literals = NIL;

	foreach_ptr (const char, text, values)
		literals = strings_append(literals, sql_literal(text, type));
	if (list_length(literals) == 1)
		return psprintf("%s %s %s", value, negated ? "<>" : "=", (char *) linitial(literals));
	return psprintf("%s %s (%s)", value, negated ? "NOT IN" : "IN", strings_join(literals, ", "));
}

static const char *
sql_one_of(const char *value, Oid type, const List *values, bool negated, bool or_null)
{
	List *alternatives = NIL;

	if (values != NIL)
		alternatives = strings_append(alternatives, sql_membership(value, type, values, negated));
	if (or_null)
		alternatives = lappend(alternatives, psprintf("%s IS NULL", value));
	return sql_any(alternatives);
}

const char *
sql_test(const char *value, Oid type, const Test *test)
{
	List *parts = NIL;

	if (test->has_values)
		parts =
			strings_append(parts, sql_one_of(value, type, test->values, false, test->matches_null));
	if (test->excluded != NIL)
		parts = strings_append(parts,
							   sql_one_of(value, type, test->excluded, true, !test->excludes_null));
	else if (test->excludes_null)
		parts = lappend(parts, psprintf("%s IS NOT NULL", value));
	if (test->lower != NULL)
		parts = lappend(parts, psprintf("%s %s %s", value, test->lower_inclusive ? ">=" : ">",
										sql_literal(test->lower, type)));
	if (test->upper != NULL)
		parts = lappend(parts, psprintf("%s %s %s", value, test->upper_inclusive ? "<=" : "<",
										sql_literal(test->upper, type)));
	return sql_all(parts);
}
