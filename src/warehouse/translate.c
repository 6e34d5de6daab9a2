/*
 * translate.c
 *		Checks that a statement means the same on a foreign server as here, and renames its tables.
 *
 * The statement is analysed locally, which settles its privileges and result types. Each table is
 * then replaced, at the position that the parser reports, by a subquery that gives the columns in
 * use their local names and types. The server's planner flattens these away.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "access/transam.h"
#include "catalog/namespace.h"
#include "catalog/pg_class.h"
#include "catalog/pg_collation.h"
#include "catalog/pg_type.h"
#include "commands/defrem.h"
#include "executor/executor.h"
#include "foreign/fdwapi.h"
#include "nodes/nodeFuncs.h"
#include "parser/analyze.h"
#include "parser/parse_relation.h"
#include "parser/parser.h"
#include "parser/scanner.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "warehouse/placement.h"
#include "warehouse/translate.h"

typedef struct TableUse
{
	Oid table;
	Bitmapset *columns; /* offset by FirstLowInvalidHeapAttributeNumber */
} TableUse;

typedef struct Survey
{
	Oid server;
	List *uses;
	const char *obstacle;
} Survey;

static bool
object(Survey *survey, const char *obstacle)
{
	survey->obstacle = obstacle;
	return true;
}

static TableUse *
table_use(Survey *survey, Oid table)
{
	TableUse *added;

	foreach_ptr (TableUse, use, survey->uses)
	{
		if (use->table == table)
			return use;
	}
	added = palloc0(sizeof(TableUse));
	added->table = table;
	survey->uses = lappend(survey->uses, added);
	return added;
}

static bool
survey_table(Survey *survey, Query *query, RangeTblEntry *entry)
{
	Bitmapset *columns = compat_selected_columns(query, entry);
	int first = bms_next_member(columns, -1);
	TableUse *use;

	if (entry->relkind != RELKIND_FOREIGN_TABLE ||
		GetForeignServerIdByRelId(entry->relid) != survey->server)
		return object(survey, psprintf("%s is not on the same server", get_rel_name(entry->relid)));
	if ((first >= 0 && first + FirstLowInvalidHeapAttributeNumber <= 0) ||
		(entry->alias != NULL && entry->alias->colnames != NIL))
		return object(survey, "it reads a whole row, a system column or columns by position");
	use = table_use(survey, entry->relid);
	use->columns = bms_add_members(use->columns, columns);
	return false;
}

/* As for postgres_fdw, only what is built in can be trusted to be the same on both sides. */
static bool
is_local_function(Oid function, void *survey)
{
	return function >= FirstGenbkiObjectId &&
		   object(survey, psprintf("function %s is not built in", get_func_name(function)));
}

static bool
survey_value(Node *value, Survey *survey)
{
	Oid collation = exprCollation(value);

	if (exprType(value) >= FirstGenbkiObjectId)
		return object(survey, psprintf("type %s is not built in", format_type_be(exprType(value))));
	if (IsA(value, Var) && OidIsValid(collation) && collation != DEFAULT_COLLATION_OID &&
		collation != C_COLLATION_OID)
		return object(survey, "a column has a collation of its own");
	return false;
}

/* Returns true at the first obstacle. */
static bool
survey_node(Node *node, void *argument)
{
	Survey *survey = argument;

	if (node == NULL)
		return false;
	if (IsA(node, Query))
	{
		Query *query = (Query *) node;

		if (query->commandType != CMD_SELECT || query->rowMarks != NIL)
			return object(survey, "it is not a plain SELECT");
		compat_check_permissions(query);
		foreach_ptr (RangeTblEntry, entry, query->rtable)
		{
			if (entry->rtekind == RTE_RELATION && survey_table(survey, query, entry))
				return true;
		}
		return query_tree_walker(query, survey_node, survey, QTW_IGNORE_JOINALIASES);
	}
	if (IsA(node, SQLValueFunction) || IsA(node, CoerceToDomain))
		return object(survey, "it uses a domain, or a value of this connection's");
	if ((IsA(node, Var) || IsA(node, Const) || IsA(node, CoerceViaIO)) &&
		survey_value(node, survey))
		return true;
	return check_functions_in_node(node, is_local_function, survey) ||
		   expression_tree_walker(node, survey_node, survey);
}

/* These would not work with a subquery in the table's place. */
static bool
has_unusual_name(Node *node, void *argument)
{
	if (node == NULL)
		return false;
	if (IsA(node, ColumnRef))
		return list_length(((ColumnRef *) node)->fields) > 2;
	if (IsA(node, RangeVar))
		return !((RangeVar *) node)->inh || ((RangeVar *) node)->catalogname != NULL;
	return raw_expression_tree_walker(node, has_unusual_name, argument);
}

static const char *
remote_name(const List *options, const char *option_name, const char *local_name)
{
	DefElem *option = option_named(options, option_name);

	return quote_identifier(option ? defGetString(option) : local_name);
}

static void
append_column(StringInfo out, Oid table, AttrNumber column)
{
	const char *name = get_attname(table, column, false);
	Oid type;
	int32 modifier;
	Oid collation;

	get_atttypetypmodcoll(table, column, &type, &modifier, &collation);
	appendStringInfo(out, "%s::%s%s AS %s",
					 remote_name(GetForeignColumnOptions(table, column), "column_name", name),
					 format_type_with_typemod(type, modifier),
					 collation == C_COLLATION_OID ? " COLLATE \"C\"" : "", quote_identifier(name));
}

static void
append_table(StringInfo out, Survey *survey, const RangeVar *name)
{
	TableUse *use = table_use(survey, RangeVarGetRelid(name, NoLock, false));
	List *options = GetForeignTable(use->table)->options;
	const char *separator = "";
	int member = -1;

	appendStringInfoString(out, "(SELECT ");
	while ((member = bms_next_member(use->columns, member)) >= 0)
	{
		appendStringInfoString(out, separator);
		append_column(out, use->table, (AttrNumber) (member + FirstLowInvalidHeapAttributeNumber));
		separator = ", ";
	}
	appendStringInfo(out, " FROM %s.%s) %s ", remote_name(options, "schema_name", name->schemaname),
					 remote_name(options, "table_name", name->relname),
					 name->alias ? "" : quote_identifier(name->relname));
}

/* Where the text goes on after the name, dot and name that it starts with. */
static const char *
skip_qualified_name(const char *text)
{
	core_yy_extra_type extra;
	core_yyscan_t scanner = scanner_init(text, &extra, &ScanKeywords, ScanKeywordTokens);
	core_YYSTYPE token;
	YYLTYPE location = 0;
	bool has_more = true;

	for (int i = 0; i < 4 && has_more; i++)
		has_more = core_yylex(&token, &location, scanner) != 0;
	scanner_finish(scanner);
	return text + (has_more ? (size_t) location : strlen(text));
}

static int
compare_locations(const ListCell *a, const ListCell *b)
{
	return ((RangeVar *) lfirst(a))->location - ((RangeVar *) lfirst(b))->location;
}

static char *
replace_tables(const char *sql, List *names, Survey *survey)
{
	const char *copied = sql;
	StringInfoData out;

	initStringInfo(&out);
	list_sort(names, compare_locations);
	foreach_ptr (RangeVar, name, names)
	{
		/* The grammar copies some subtrees, so a name may be listed twice. */
		if (sql + name->location < copied)
			continue;
		appendBinaryStringInfo(&out, copied, (int) (sql + name->location - copied));
		append_table(&out, survey, name);
		copied = skip_qualified_name(sql + name->location);
	}
	appendStringInfoString(&out, copied);
	return out.data;
}

Translation
translate_for_server(const char *sql, Oid server)
{
	List *statements = raw_parser(sql, RAW_PARSE_DEFAULT);
	Survey survey = {.server = server};
	RawStmt *raw;
	Query *query;

	if (list_length(statements) != 1 || !IsA(linitial_node(RawStmt, statements)->stmt, SelectStmt))
		return (Translation){.obstacle = "it is not one SELECT"};
	raw = linitial(statements);
	if (has_unusual_name(raw->stmt, NULL))
		return (Translation){.obstacle = "it has a name of three parts, or ONLY"};

	/* Analysis may change the raw tree. */
	query = parse_analyze_fixedparams(copyObject(raw), sql, NULL, 0, NULL);
	if (survey_node((Node *) query, &survey))
		return (Translation){.obstacle = survey.obstacle};
	return (Translation){.sql = replace_tables(sql, qualified_range_vars(raw->stmt), &survey),
						 .columns = ExecCleanTypeFromTL(query->targetList)};
}
