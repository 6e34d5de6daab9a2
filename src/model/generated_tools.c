/*
 * generated_tools.c
 *		The tools with which a model looks at tables. None reads a row of the warehouse, and none
 *		can ask a question of its own.
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "common/catalog.h"
#include "common/strings.h"
#include "model/generated.h"
#include "model/json.h"
#include "model/relevance.h"
#include "model/schema.h"

typedef struct Lookup
{
	const char *name;
	const char *argument;
	const char *(*run)(Writing *writing, const char *argument);
} Lookup;

static const char *inspect_table(Writing *writing, const char *name);
static const char *search_metadata(Writing *writing, const char *text);
static const char *search_sources(Writing *writing, const char *text);
static const char *validate_sql(Writing *writing, const char *sql);

static const Lookup lookups[] = {
	{"inspect_table", "table", inspect_table},
	{"search_metadata", "text", search_metadata},
	{"search_sources", "text", search_sources},
	{"validate_sql", "sql", validate_sql},
};

static Doc *
call_schema(const char *tool, const char *argument)
{
	Doc *arguments = schema_object();

	if (argument != NULL)
		schema_add(arguments, argument, schema_type("string"), true);
	return schema_tool_call(tool, arguments);
}

Doc *
generated_reply_schema(bool with_lookups)
{
	List *calls = list_make2(call_schema("run_sql", "sql"), call_schema("cannot_answer", NULL));

	for (size_t i = 0; with_lookups && i < lengthof(lookups); i++)
		calls = lappend(calls, call_schema(lookups[i].name, lookups[i].argument));
	return schema_any_of(calls);
}

/* Text that names a table which the role cannot read, or a column that it cannot, is kept back. */
bool
generated_may_show(const Writing *writing, const char *text)
{
	Asker *asker = writing->answer->asker;

	foreach_ptr (ListedTable, listed, listing_of(asker->layer)->tables)
	{
		const OpenTable *table = tables_find(writing->tables, listed);

		if (table == NULL && strstr(text, listed->name.name) != NULL)
			return false;
		foreach_ptr (const char, column, table ? table->withheld : NIL)
		{
			if (strstr(text, column) != NULL)
				return false;
		}
	}
	return true;
}

/* The conditions on which each row of one table meets at most one of another. */
static List *
joins_to(const Asker *asker, const OpenTable *from, const OpenTable *to)
{
	List *joins = NIL;

	foreach_ptr (OpenColumn, column, from == to ? NIL : from->columns)
	{
		const Entity *entity = listed_entity(from->listed, column->name);
		const Entity *twin = entity && to->listed->model
								 ? model_entity(to->listed->model, entity->naming.name)
								 : NULL;
		const char *key = twin ? listing_bare_column(twin->expr) : column->name;

		foreach_ptr (Relationship, link, listing_of(asker->layer)->relationships)
		{
			if (link->from == from->listed && link->to == to->listed &&
				strings_equal(link->columns, strings_append(NIL, column->name)))
				key = linitial(link->key);
		}
		if (key != NULL && table_column(to, key) != NULL && table_has_key(to, key))
			joins = lappend(joins, psprintf("%s.%s = %s.%s", from->listed->name.name, column->name,
											to->listed->name.name, key));
	}
	return joins;
}

bool
tables_share_key(const Asker *asker, const OpenTable *a, const OpenTable *b)
{
	return joins_to(asker, a, b) != NIL || joins_to(asker, b, a) != NIL;
}

List *
generated_other_tables(const Writing *writing)
{
	List *others = list_difference_ptr(writing->tables, writing->inspected);
	List *sharing = NIL;

	foreach_ptr (OpenTable, table, others)
	{
		foreach_ptr (OpenTable, inspected, writing->inspected)
		{
			if (tables_share_key(writing->answer->asker, table, inspected))
				sharing = list_append_unique_ptr(sharing, table);
		}
	}
	return list_concat_unique_ptr(sharing, others);
}

/* With all that the question calls each of its columns, since a name alone may not say. */
static List *
notes_on(const Writing *writing, const OpenTable *table)
{
	const Asker *asker = writing->answer->asker;
	List *notes =
		table->listed->description ? strings_append(NIL, table->listed->description) : NIL;

	foreach_ptr (Mention, mention, writing->wording->mentions)
	{
		const char *description;

		if (mention->table != table || mention->column == NULL || mention->value != NULL ||
			listed_entity(table->listed, mention->column->name) != NULL)
			continue;
		description =
			doc_get_text(listed_column(table->listed, mention->column->name), "description");
		notes = strings_append_unique(
			notes, psprintf("'%s' is %s.%s%s", wording_mention_text(writing->wording, mention),
							mention->column->name, description ? " " : "",
							description ? description : ""));
	}
	foreach_ptr (OpenTable, other, writing->inspected)
	{
		bool is_later = !list_member_ptr(writing->inspected, table);

		foreach_ptr (const char, join,
					 list_concat(joins_to(asker, table, other),
								 is_later ? joins_to(asker, other, table) : NIL))
			notes = lappend(notes, psprintf("Join on %s.", join));
	}
	return notes;
}

char *
generated_describe_table(const Writing *writing, const OpenTable *table, bool with_notes)
{
	List *columns = NIL;
	List *notes = NIL;
	char *definition;

	foreach_ptr (OpenColumn, column, table->columns)
		columns = lappend(columns, psprintf("%s %s", quote_identifier(column->name),
											format_type_be(column->type)));
	foreach_ptr (const char, note, with_notes ? notes_on(writing, table) : NIL)
	{
		if (generated_may_show(writing, note))
			notes = strings_append(notes, note);
	}
	definition =
		psprintf("%s (%s)", table_name_sql(table->listed->name), strings_join(columns, ", "));

	/* Names come from the warehouse, and a quoted one can hold anything. */
	if (strchr(definition, '"') != NULL)
		definition = model_json_quote(doc_string(definition));
	if (notes == NIL)
		return psprintf("Table %s\n", definition);
	return psprintf("Table %s %s\n", definition,
					model_json_quote(doc_string(strings_join(notes, " "))));
}

static const char *
inspect_table(Writing *writing, const char *name)
{
	foreach_ptr (OpenTable, table, writing->tables)
	{
		const char *description;

		if (strcmp(name, table_name_sql(table->listed->name)) != 0 &&
			strcmp(name, table->listed->name.name) != 0)
			continue;
		description = generated_describe_table(writing, table, true);
		writing->inspected = list_append_unique_ptr(writing->inspected, table);
		return description;
	}
	return "There is no such table.";
}

/* Every table is listed: those that share a key first, and within each part the closest match. */
static const char *
search_metadata(Writing *writing, const char *text)
{
	List *ranked = NIL;
	List *lines = NIL;

	foreach_ptr (OpenTable, table, writing->tables)
		ranked = relevance_add(ranked, table, table->listed->name.name,
							   generated_describe_table(writing, table, true));
	relevance_rank(ranked, text);
	for (int pass = 0; pass < 2; pass++)
	{
		foreach_ptr (Ranked, entry, ranked)
		{
			const OpenTable *table = entry->item;
			bool is_near = list_member_ptr(writing->inspected, table);

			foreach_ptr (OpenTable, inspected, writing->inspected)
				is_near |= tables_share_key(writing->answer->asker, table, inspected);
			if (is_near == (pass == 0))
				lines = lappend(lines, psprintf("%s%s", table_name_sql(table->listed->name),
												entry->score > 0 ? " (matches)" : ""));
		}
	}
	return model_json_quote(doc_from_strings(lines));
}

/* Policies are not for prompts, and golden questions would hand a model their answers. */
static List *
source_lines(const char *text)
{
	static const char *const sql =
		"SELECT concat(path || ': ', left(btrim(line), 160)) AS found FROM metric_agent.sources,"
		" string_to_table(body, E'\\n---') WITH ORDINALITY AS p (part, part_number),"
		" string_to_table(part, E'\\n') WITH ORDINALITY AS l (line, line_number)"
		" WHERE part !~ '[[:<:]](golden|roles)[\"'']?[[:space:]]*:'"
		" AND strpos(lower(line), lower($1 #>> '{}')) > 0"
		" ORDER BY position, part_number, line_number LIMIT 8";
	List *lines = NIL;

	foreach_doc (row, catalog_run(sql, doc_string(text)))
		lines = strings_append(lines, doc_get_text(row, "found"));
	return lines;
}

/* The files speak of everything, so only a role from which nothing is hidden may search them. */
static const char *
search_sources(Writing *writing, const char *text)
{
	const Asker *asker = writing->answer->asker;
	bool is_unrestricted = asker->policies == NIL;

	foreach_ptr (Policy, policy, asker->policies)
		is_unrestricted |= policy->generated_sql && policy->rows == NULL && policy->deny == NIL &&
						   policy->mask == NIL && policy->min_group_entity == NULL;
	if (!is_unrestricted)
		return "This role may not search the sources.";
	return model_json_quote(doc_from_strings(source_lines(text)));
}

static const char *
validate_sql(Writing *writing, const char *sql)
{
	List *problems = generated_check(writing, sql).problems;

	return problems == NIL ? "Valid. Send it with run_sql."
						   : model_json_quote(chat_problems_to_doc(problems));
}

bool
generated_look_up(Writing *writing, const ToolCall *call)
{
	for (size_t i = 0; i < lengthof(lookups); i++)
	{
		const char *argument = doc_get_text(call->arguments, lookups[i].argument);
		const char *result;

		if (!string_equal(call->tool, lookups[i].name))
			continue;
		result = argument ? lookups[i].run(writing, argument)
						  : psprintf("The argument \"%s\" is missing.", lookups[i].argument);
		writing->chat.turns = strings_append(writing->chat.turns, result);
		answer_note_step(writing->answer, "tool", lookups[i].name, NULL);
		return true;
	}
	return false;
}
